// Package e2e tests the binary against real Kafka and ClickHouse. Its tests need the build tag integration,
// and those on real market data the tag realdata as well.
package e2e
