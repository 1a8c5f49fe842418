#!/bin/sh
# Runs the tests of the web pages, in Chromium.
exec node --test --test-concurrency=1 --test-reporter=./tests/web/reporter.js tests/web/*.test.js
