# The replay page and the notebook magic: their tests, linters and benchmark, and the README's figure.
# Node.js and its packages are only for these. warpstep itself needs neither.

NODE_PACKAGES := node_modules/.package-lock.json
TEST_SCRIPTS += tests/web.sh tests/notebook.py
PYTHON_FILES = $(call files_named,*.py)

$(NODE_PACKAGES): package-lock.json
	@$(call set_up,node)
	@npm ci --silent --ignore-scripts

test-programs: $(NODE_PACKAGES)

.PHONY: check-javascript check-python bench-replay figure
check-scripts: check-javascript check-python

check-javascript: $(NODE_PACKAGES)
	@node_modules/.bin/eslint --max-warnings 0 .
	@node_modules/.bin/tsc
	@node_modules/.bin/tsc --allowJs --checkJs --noEmit --strict --skipLibCheck --target es2023 \
	    --moduleDetection legacy lessons/site/*.js

# IPython's own functions have no annotations.
check-python:
	@/usr/bin/python3 -m flake8 --max-line-length 100 $(PYTHON_FILES)
	@/usr/bin/python3 -m mypy --strict --allow-untyped-calls --ignore-missing-imports \
	    --follow-imports skip --cache-dir $(BUILD)/mypy --no-error-summary web/notebook

bench: bench-replay
bench-replay: all $(NODE_PACKAGES)
	@$(call set_up,browser)
	@node bench/replay.js $(BUILD)/warpstep

figure: all
	@$(call set_up,node)
	$(BUILD)/warpstep replay lessons/11-block-sums/program.cu --at line=20,offset=4 \
	    -o $(BUILD)/figure.html
	node web/figure.js $(BUILD)/figure.html 860 470 >docs/scan.svg
