"""A page for each student, zipped for upload to Moodle or Canvas."""
