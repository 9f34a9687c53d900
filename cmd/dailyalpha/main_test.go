package main

import (
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dailyalpha/dailyalpha/inference/inferencetest"
	"github.com/dailyalpha/dailyalpha/inference/ortlib"
	"github.com/dailyalpha/dailyalpha/inference/starter"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store/tablefile"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"dailyalpha": main}) }

// TestCommands runs the stories in testdata, with ONNX Runtime and the starter models.
func TestCommands(t *testing.T) {
	library := inferencetest.Library(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv(ortlib.Variable, library)
			env.Setenv("TZ", "America/Los_Angeles")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"simulate": simulate, "copystarter": copyStarter, "closedport": closedPort,
		},
	})
}

// simulate START DAYS writes a simulated market to files/<dataset>.csv.
func simulate(ts *testscript.TestScript, _ bool, args []string) {
	simulated := sim.New(sim.Options{Seed: 1, Stocks: 60, Start: market.MustDate(args[0]), Days: must.Get(strconv.Atoi(args[1]))})
	ts.Check(os.MkdirAll(ts.MkAbs("files"), 0o777))
	for _, t := range simulated.Until(market.MaxDate) {
		must.Get(tablefile.Create(ts.MkAbs(filepath.Join("files", t.Schema.Name+".csv")), func(emit func(*dataset.Table) error) error { return emit(t) }))
	}
}

// copystarter MODEL/DATE FOLDER copies a starter bundle.
func copyStarter(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), must.Get(fs.Sub(starter.FS, args[0]))))
}

// closedport FILE replaces ADDRESS in a file by a port of this machine on which the test has just stopped listening.
func closedPort(ts *testscript.TestScript, _ bool, args []string) {
	listener := must.Get(net.Listen("tcp", "127.0.0.1:0"))
	ts.Check(listener.Close())
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(ts.ReadFile(args[0]), "ADDRESS", listener.Addr().String())), 0o600))
}
