// Command stack starts and stops Apache Kafka and ClickHouse on 127.0.0.1, for development.
package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/dailyalpha/dailyalpha/internal/stack"
)

func main() {
	var err error
	switch strings.Join(os.Args[1:], " ") {
	case "fetch":
		err = stack.Fetch()
	case "up":
		err = up()
	case "down":
		err = stack.Down()
	default:
		fmt.Fprintln(os.Stderr, "usage: stack fetch|up|down")
		os.Exit(2)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "stack:", err)
		os.Exit(1)
	}
}

func up() error {
	dir, err := stack.Up()
	if err != nil {
		return err
	}
	fmt.Printf("Kafka          %s\nClickHouse     %s (native), %s (HTTP), user default, no password\nData and logs  %s\n",
		stack.KafkaAddress, stack.ClickHouseAddress, stack.ClickHouseHTTPAddress, dir)
	return nil
}
