PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: setup run test lint demo system-packages

setup: $(READY)

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Shosa needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || { echo "On Debian or Ubuntu, run: sudo apt-get install python3-venv"; exit 1; }
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt
	touch $@

run: $(READY)
	@sh packaging/debian-packages.sh libgl1 libegl1 libgl1-mesa-dri
	$(BIN)/python main.py $(ARGS)

test: $(READY) system-packages
	$(BIN)/python -m pytest $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

demo: $(READY)
	$(BIN)/python docs/make_demo.py
	$(BIN)/shosa export assets/recordings/demo.shosa docs/demo.gif --force

system-packages:
	@sh packaging/debian-packages.sh libgl1 libegl1 libgl1-mesa-dri xvfb xauth xdotool
