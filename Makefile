# `make demo` and `make test` need only Go, a C compiler, make and Python's pip, and fetch the rest.

BIN := bin/dailyalpha
STACK := go run ./internal/stack/cmd/stack
# Built here, since it cannot check code for a later Go than the one that built it.
GOLANGCI ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0
DEVENV := go run ./internal/pyenv/cmd/devenv
PYTHON = $$($(DEVENV))
VERSION ?= $(shell git describe --tags --always --dirty)
DIST = dailyalpha-$(VERSION)-$(shell go env GOOS)-$(shell go env GOARCH)$(if $(CUDA),-cuda)
# The packages that have a test under a build tag.
tagged = $(sort $(dir $(shell grep -rlE --include='*_test.go' --exclude-dir='.?*' '^//go:build (.* )?$(1)' .)))

.PHONY: build dist install-check setup demo test python lint integration server-tests fitting-tests real-data stack-up stack-down bench cuda-check

build:
	go build -o $(BIN) ./cmd/dailyalpha

# CUDA=1 packs the CUDA build of ONNX Runtime. The last line printed is the archive's path.
dist:
	rm -rf dist/$(DIST) && mkdir -p dist
	deploy/assemble.sh dist/$(DIST) $(VERSION) $(if $(CUDA),--cuda)
	tar -C dist --owner=0 --group=0 -czf dist/$(DIST).tar.gz $(DIST) && rm -rf dist/$(DIST)
	@echo dist/$(DIST).tar.gz

# Run it as root: it makes a user and removes it again. It downloads PyTorch, so CI leaves it out.
install-check: dist
	deploy/install-check.sh dist/$(DIST).tar.gz

setup: build
	$(BIN) setup

demo: setup
	$(BIN) demo

test: setup
	go test ./...

python:
	$(DEVENV)

lint: python
	$(GOLANGCI) run
	python=$(PYTHON) && $$python -m ruff check && $$python -m ruff format --check && $$python -m mypy

integration: server-tests fitting-tests

FITTING = ./examples/ ./research/study/ ./research/train/
INTEGRATION = DAILYALPHA_PYTHON=$(PYTHON) go test -tags integration -p 1 -timeout 20m

# These start servers of their own, or use those of stack-up. One package at a time, as some tests measure seconds.
server-tests: setup python
	$(INTEGRATION) $(filter-out $(FITTING),$(call tagged,integration))

fitting-tests: setup python
	$(INTEGRATION) $(FITTING)
	$(PYTHON) -m pytest -q

# Skips, and says so, unless real market data lies in ../shared/data.
real-data: setup python
	DAILYALPHA_PYTHON=$(PYTHON) go test -tags integration,realdata -p 1 -timeout 60m -count 1 -v -run Real $(call tagged,realdata)

stack-up:
	$(STACK) up

stack-down:
	$(STACK) down

# The optimiser's needs WORKSPACE, a folder with the real data imported and scored from 2017 to 2020.
bench: setup
	go run ./bench/close
	go run ./bench/inference
	go run ./bench/formulas
	go run ./bench/signatures
	go run ./bench/import
	go run ./bench/evaluate
	go run ./bench/backtest
	$(if $(WORKSPACE),go run ./bench/optimiser -dir $(WORKSPACE),@echo "bench/optimiser is skipped without WORKSPACE")
	go run ./bench/wide
	go test -tags bench -run '^$$' -bench . -benchtime 1x -timeout 60m ./bench/live

cuda-check:
	DAILYALPHA_TEST_CUDA=1 go test -count=1 -v -run CUDA -bench CUDA -benchtime 300ms ./inference
