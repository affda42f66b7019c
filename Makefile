PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
EXAMSMITH := $(BIN)/examsmith
DEMO := examples/advanced-ml

.PHONY: demo test benchmark tex test-tools

demo: .venv/installed tex
	rm -rf demo
	$(EXAMSMITH) generate $(DEMO)/exam.toml --variants 30 --out demo/exam
	$(EXAMSMITH) simulate demo/exam --out demo/answers
	$(EXAMSMITH) grade demo/exam demo/answers --rubric $(DEMO)/rubric.csv
	$(EXAMSMITH) report demo/exam
	@printf '%s\n' '' 'Where to look:' \
	  '  demo/exam/handout/0001.pdf            a paper' \
	  '  demo/exam/keys/0001.pdf               its key' \
	  '  demo/exam/handout/0001.html           its answer sheet' \
	  '  demo/exam/results/grades.csv          the grades' \
	  '  demo/exam/results/feedback/0001.html  what a student gets back' \
	  '  demo/exam/results/report.html         the class report' \
	  '  $(EXAMSMITH) review demo/exam  the marking page'

test: .venv/installed-for-tests tex test-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/pytest -q -n auto

benchmark: .venv/installed-for-tests tex
	$(BIN)/python -m benchmarks.speed

tex:
	@sh scripts/system-packages.sh tex

test-tools:
	@sh scripts/system-packages.sh poppler chromium

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Examsmith needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || sh scripts/system-packages.sh venv
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q cli.py generator gradebook graders question_bank
	@touch $@

.venv/installed-for-tests: .venv/installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[test]'
	@touch $@
