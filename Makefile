PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check
ALL_CORES := --numprocesses logical --dist worksteal
PYTEST := $(BIN)/python -m pytest $(ALL_CORES)

TESTED_EXTRAS := test lab cluster rl openspiel
TESTED := $(TESTED_EXTRAS:%=.venv/extra-%)
NEEDS = $(BIN)/python -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["optional-dependencies"]["$1"], sep="\n")'
EXAMPLE_GAMES := $(patsubst %/pyproject.toml,%,$(wildcard examples/*/pyproject.toml))
PLUGIN := .venv/plugin-$(firstword $(shell find $(EXAMPLE_GAMES) -type f ! -name '*.pyc' -exec cksum {} + | sort | cksum))
CHROMIUM = $(or $(WARTABLE_BROWSER),$(shell command -v chromium-headless-shell || command -v chromium),$(error No Chromium is on the PATH, and WARTABLE_BROWSER names none))

.PHONY: play serve test quick calibrate test-windows test-browsers test-lowest lint lint-page bench bench-growth
.PHONY: test-clients bench-survey bench-serve bench-site docs pictures site test-site install clean

play: install
	@$(BIN)/wartable $(ARGS)

serve: install
	@$(BIN)/wartable serve --open $(ARGS)

test: install $(TESTED) $(PLUGIN)
	$(PYTEST) $(ARGS)

quick: install $(TESTED) $(PLUGIN)
	$(PYTEST) -m "not slow" $(ARGS)

calibrate: install $(TESTED)
	$(PYTEST) tests/games tests/lab/test_analyse.py tests/tournaments/test_ratings.py tests/classroom/test_solutions.py --calibrate $(ARGS)

test-windows: install .venv/extra-test $(PLUGIN)
	tools/windows/python -m pytest $(ALL_CORES) --ignore tests/browser $(ARGS)

# One at a time: the two browsers share a screen.
test-browsers: install .venv/extra-test $(PLUGIN)
	xvfb-run --auto-servernum $(BIN)/python -m pytest tests/other_browsers -m browsers $(ARGS)

# Old libraries warn about the newer ones that they depend on. NumPy 1 cannot open the stored
# pickles of environments, which NumPy 2 made.
test-lowest: install .venv/lowest $(PLUGIN)
	@rm -rf .venv/lowest/lib/*/site-packages/wartable*
	@cp -R .venv/lib/*/site-packages/wartable* .venv/lowest/lib/*/site-packages
	.venv/lowest/bin/python -m pytest $(ALL_CORES) -W ignore::DeprecationWarning \
	  -k "not a_pickle_plays_on or match- or openspiel-" $(ARGS)

test-clients: install .venv/clients
	.venv/clients/bin/python -m pytest tests/clients $(ARGS)

lint: install .venv/extra-lint $(TESTED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-page: node_modules
	npm run --silent check

node_modules: package.json
	npm install --no-audit --no-fund
	@touch $@

bench: install .venv/extra-lab .venv/extra-rl .venv/peers $(PLUGIN)
	@PYTHONPATH=.venv/plugin $(BIN)/python bench/speed.py $(ARGS)

bench-growth: install
	@$(BIN)/python bench/growth.py $(ARGS)

bench-survey: install $(TESTED) $(PLUGIN)
	@PYTHONPATH=$(CURDIR)/.venv/plugin $(BIN)/python bench/survey.py $(ARGS)

bench-serve: install .venv/extra-test
	$(BIN)/python bench/serving.py $(ARGS)

bench-site: site .venv/extra-test
	$(BIN)/python bench/static_site_speed.py "$(CHROMIUM)"

docs: install
	for page in docs/games/*.md; do $(BIN)/wartable rules $$(basename $$page .md) --markdown > $$page; done

site: install node_modules
	$(BIN)/python -m static_site.build $(PLUGINS)

test-site: site $(TESTED)
	WARTABLE_SITE=$(CURDIR)/dist/site $(PYTEST) tests/browser -m site $(ARGS)

pictures: install .venv/extra-test
	$(BIN)/python tools/pictures.py "$(CHROMIUM)"

# The package is installed as a copy, never in place, so src/ holds no extension that could
# outlive its source.
install: $(EXTRAS:%=.venv/extra-%) | $(BIN)/python
	@$(BIN)/python tools/install.py

clean:
	rm -rf .venv build src/*.egg-info

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Wartable needs Python 3.11 or newer: try make PYTHON=python3.11")'
	@$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

# The example games go in a folder of their own, where only their tests look for them. They are
# built from a copy, because pip leaves its work beside the source.
$(PLUGIN): | $(BIN)/python
	@rm -rf .venv/plugin .venv/plugin-*
	@mkdir .venv/plugin-source
	@cp -R $(EXAMPLE_GAMES) .venv/plugin-source
	@$(PIP) install --no-deps --target .venv/plugin .venv/plugin-source/*
	@rm -rf .venv/plugin-source
	@touch $@

# Installs an extra's packages without building Wartable again.
.venv/extra-%: pyproject.toml | $(BIN)/python
	@$(call NEEDS,$*) > $@.txt
	@$(PIP) install -r $@.txt
	@touch $@

# The oldest release of each library that pyproject.toml allows.
.venv/lowest: pyproject.toml | .venv/extra-test
	@$(BIN)/uv venv --quiet --clear --python $(BIN)/python $@
	@$(BIN)/uv pip install --quiet --python $@ --resolution lowest-direct --compile-bytecode \
	  --requirements pyproject.toml $(TESTED_EXTRAS:%=--extra %) || { rm -rf $@; exit 1; }

# It sees the packages of .venv, but .venv does not see PyTorch.
.venv/clients: tests/clients/requirements.txt | .venv/extra-test .venv/extra-rl
	@$(BIN)/python -m venv --clear $@
	@site=$$(echo $@/lib/*/site-packages); echo "$(CURDIR)"/.venv/lib/*/site-packages > $$site/wartable.pth
	@$@/bin/python -m pip --quiet --disable-pip-version-check install -r $< || { rm -rf $@; exit 1; }

# One at a time: some peers have no build for some systems, and the others should still run.
.venv/peers: pyproject.toml | $(BIN)/python
	@$(call NEEDS,bench) > $@.txt
	@while read -r peer; do $(PIP) install "$$peer" || echo "Skipping $$peer: it cannot be installed." >&2; done < $@.txt
	@touch $@
