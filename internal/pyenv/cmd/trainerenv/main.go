// Command trainerenv makes the trainer's environment. It compiles long before dailyalpha does, so CI can download meanwhile.
package main

import (
	"context"
	"log"
	"os"

	"github.com/dailyalpha/dailyalpha/trainer"
)

func main() {
	if _, err := trainer.Setup(context.Background(), os.Stderr); err != nil {
		log.Fatal(err)
	}
}
