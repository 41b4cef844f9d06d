"""Many games at once: the experiment, its workers and its report."""
