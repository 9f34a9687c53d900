# `make demo` and `make test` need only Go, a C compiler, make and Python's pip, and fetch the rest.

BIN := bin/dailyalpha
STACK := go run ./internal/stack/cmd/stack
GOLANGCI_VERSION := 2.12.2
GOLANGCI ?= $(or $(shell command -v golangci-lint),go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_VERSION))
# The trainer's environment, with the tools of requirements-dev.txt added.
PYTHON = $$($(BIN) setup --trainer | sed -n 's/^trainer: //p')

.PHONY: build setup demo test python lint integration real-data stack-up stack-down bench golangci-version

build:
	go build -o $(BIN) ./cmd/dailyalpha

setup: build
	$(BIN) setup

demo: setup
	$(BIN) demo

test: setup
	go test ./...

python: build
	python3 -m pip --python $(PYTHON) install --quiet -r trainer/requirements-dev.txt -r examples/requirements.txt

lint: python
	$(GOLANGCI) run
	python=$(PYTHON) && $$python -m ruff check && $$python -m ruff format --check && $$python -m mypy

# These start servers of their own, or use those of stack-up. One package at a time, as some tests measure seconds.
integration: python
	DAILYALPHA_PYTHON=$(PYTHON) go test -tags integration -p 1 -timeout 20m $(INTEGRATION_PACKAGES)
	$(PYTHON) -m pytest -q

INTEGRATION_PACKAGES = $(sort $(dir $(shell grep -rl --include='*_test.go' '^//go:build integration' .)))

# Skips, and says so, unless real market data lies in ../shared/data.
real-data: setup
	go test -tags integration,realdata -p 1 -timeout 60m -count 1 -v -run Real ./internal/e2e ./features/...

stack-up:
	$(STACK) up

stack-down:
	$(STACK) down

bench: setup
	go run ./bench/inference
	go run ./bench/formulas
	go run ./bench/signatures
	go test -tags bench -run '^$$' -bench . -benchtime 1x -timeout 60m ./bench/live

golangci-version:
	@echo $(GOLANGCI_VERSION)
