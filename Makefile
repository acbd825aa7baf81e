PYTHON ?= python3
BIN := .venv/bin
SOURCES := pyproject.toml setup.py $(wildcard pyext/*)
NODE_TOOLS := node_modules/.package-lock.json

.PHONY: demo test lint asan bench packages model

# The demo also runs without spaCy's model, and then says how to get it.
demo: .venv/installed
	-$(BIN)/python scripts/install_spacy_model.py
	$(BIN)/paraext extract examples -o demo-run --overwrite
	@echo; echo "Open this report in a browser:"
	@$(BIN)/paraext report demo-run

# Without npm, the tests that need axe-core skip.
test: .venv/installed-test model $(if $(shell command -v npm),$(NODE_TOOLS))
	$(BIN)/pytest -q --numprocesses 2 --dist loadgroup --no-loadscope-reorder

lint: .venv/installed-lint $(NODE_TOOLS)
	node_modules/.bin/biome ci --error-on-warnings
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --mypy-config-file pyproject.toml \
		$(patsubst pyext/%.pyx,paraext.%,$(wildcard pyext/*.pyx))

# The kernel tests on a second build, with bounds checks and AddressSanitizer (Linux, GCC).
asan: .venv/installed-test .venv/installed-lint
	PARAEXT_CHECKED=1 CFLAGS="-fsanitize=address -g1" LDFLAGS=-fsanitize=address \
		$(BIN)/python setup.py -q build --build-base build/asan --build-lib build/asan/lib
	cd build/asan/lib && rm -rf tests && cp -r ../../../tests . && \
		LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so.6)" \
		ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc \
		../../../$(BIN)/python -m pytest -q -s -c /dev/null -p no:cacheprovider tests/kernels

bench: .venv/installed-bench model
	$(BIN)/pytest -q bench --benchmark-quiet $(if $(DATA),--data=$(DATA))

packages: .venv/installed
	$(BIN)/python scripts/check_packages.py

model: .venv/installed
	$(BIN)/python scripts/install_spacy_model.py

.venv/installed: $(SOURCES)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/python scripts/install_extra.py $*
	touch $@

$(NODE_TOOLS): package-lock.json
	npm ci --no-audit --no-fund --ignore-scripts
