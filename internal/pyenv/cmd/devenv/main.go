// Command devenv makes the environment that lint and the tests use, and prints its interpreter. Run it from the
// repository's root. It compiles long before dailyalpha does, so CI can download meanwhile.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/dailyalpha/dailyalpha/internal/pyenv"
)

func main() {
	environment := pyenv.Environment{Name: "dev"}
	for _, list := range []string{"trainer/requirements.txt", "trainer/requirements-dev.txt", "examples/requirements.txt"} {
		pins, err := os.ReadFile(list)
		if err != nil {
			log.Fatal(err)
		}
		environment.Requirements = append(environment.Requirements, pins...)
	}
	python, err := environment.Install(context.Background(), os.Stderr)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(python)
}
