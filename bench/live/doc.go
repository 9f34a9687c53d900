// Package live times the engine's binary on a simulated market, through real Kafka. Its benchmarks need the build tag bench.
package live
