PYTHON ?= python3
BIN := .venv/bin
WORDNET ?= /usr/share/wordnet
SOURCES := pyproject.toml setup.py $(wildcard pyext/*)
NODE_TOOLS := node_modules/.package-lock.json

.PHONY: demo test lint asan bench fit packages model

demo: .venv/installed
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
	$(if $(DATA),$(BIN)/python scripts/install_spacy_model.py en_core_web_trf)
	$(BIN)/pytest -q bench --benchmark-quiet $(if $(DATA),--data=$(DATA)) $(if $(PEER),--peer=$(PEER))

# Every weight set, each after those that it depends on.
fit: .venv/installed-bench model
	$(if $(DATA),,$(error name the data folder: make fit DATA=folder))
	$(BIN)/python scripts/install_spacy_model.py en_core_web_trf
	$(BIN)/python -m bench.fitting.fit_links $(DATA) --write
	$(BIN)/python -m bench.fitting.fit_rewordings $(DATA) --write
	$(BIN)/python -m bench.fitting.fit_segments $(DATA) --write
	$(BIN)/python -m bench.fitting.fit_relatedness $(DATA) --write
	$(BIN)/python -m bench.fitting.fit_grouping $(DATA)
	$(BIN)/python -m bench.fitting.fit_network $(DATA) --write
	$(BIN)/python -m bench.fitting.fit_words $(DATA) --write
	$(BIN)/python -m bench.fitting.fit_pronouns $(DATA) --write
	test -e build/fit/pairs.jsonl.gz || $(BIN)/python -m bench.fitting.judge_pairs $(DATA)
	$(BIN)/python -m bench.fitting.fit_head --write
	$(BIN)/python -m bench.fitting.digest_wordnet $(WORDNET)
	$(BIN)/python -m bench.fitting.fit_conflicts $(DATA)
	$(BIN)/python -m bench.fitting.fit_meaning $(DATA) --write
	$(BIN)/python -m bench.fitting.fit_pivot $(DATA) --write
	$(BIN)/python -m bench.fitting.fit_rewrites $(DATA) --write

packages: .venv/installed
	$(BIN)/python scripts/check_packages.py $(WAYS)

model: .venv/installed-spacy
	$(BIN)/python scripts/install_spacy_model.py en_core_web_sm

.venv/installed: $(SOURCES)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/python scripts/install_extra.py $*
	touch $@

$(NODE_TOOLS): package-lock.json
	npm ci --no-audit --no-fund --ignore-scripts
