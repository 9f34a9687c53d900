package trainer

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/dailyalpha/dailyalpha/internal/pyenv"
)

const (
	pythonVariable = "DAILYALPHA_PYTHON"
	setupCommand   = "dailyalpha setup --trainer"
	oldestPython   = "3.14"
)

//go:embed requirements.txt
var requirements []byte

var environment = pyenv.Environment{
	Name: "trainer", Versions: ">=" + oldestPython, Requirements: requirements,
	Checks: []string{"import lightgbm, onnx, pyarrow", "import torch", "import sklearn, xgboost"},
}

// Python returns the interpreter to train with: DAILYALPHA_PYTHON if set, else the environment that Setup made.
func Python() (string, error) {
	if chosen := os.Getenv(pythonVariable); chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil {
			return "", fmt.Errorf("%s: %w; correct it, or unset it and run %q", pythonVariable, err, setupCommand)
		}
		return filepath.Abs(path)
	}
	python, err := environment.Python()
	if errors.Is(err, pyenv.ErrNotInstalled) {
		return "", fmt.Errorf("the trainer's Python environment is not installed; run %q", setupCommand)
	}
	return python, err
}

// Setup makes a virtual environment with the pinned packages in the user's cache and returns its interpreter.
func Setup(ctx context.Context, progress io.Writer) (python string, err error) {
	if python, err = environment.Install(ctx, progress); err != nil {
		return "", fmt.Errorf("%w; put that right and run %q again", err, setupCommand)
	}
	return python, nil
}
