package stack

import (
	"fmt"
	"net"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/ebitengine/purego"
)

// hostName is the name under which a program that imports this package runs itself to become ClickHouse.
// So the server is a process that can be killed, and yet there is nothing to build.
const hostName = "dailyalpha-clickhouse"

func init() {
	if len(os.Args) > 3 && os.Args[0] == hostName {
		fmt.Fprintln(os.Stderr, hostClickHouse(os.Args[1], os.Args[2], os.Args[3], os.Args[4:]))
		os.Exit(1)
	}
}

// hostClickHouse returns only if the server fails.
func hostClickHouse(library, address, shielded string, args []string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	go shield(listener, shielded)
	handle, err := purego.Dlopen(library, purego.RTLD_NOW)
	if err != nil {
		return err
	}
	var (
		handleSignals func(enabled int32)
		run           func(argc int32, argv **byte) uintptr
		errorOf       func(result uintptr) string
	)
	purego.RegisterLibFunc(&handleSignals, handle, "chdb_set_signal_handlers_enabled")
	purego.RegisterLibFunc(&run, handle, "chdb_query_cmdline")
	purego.RegisterLibFunc(&errorOf, handle, "chdb_result_error")

	var pinner runtime.Pinner
	defer pinner.Unpin()
	var argv []*byte
	for _, arg := range append([]string{"clickhouse"}, args...) {
		text := &append([]byte(arg), 0)[0]
		pinner.Pin(text)
		argv = append(argv, text)
	}
	argv = append(argv, nil)
	pinner.Pin(&argv[0])
	// Else a write to a client that has gone would end the process.
	signal.Ignore(syscall.SIGPIPE)
	handleSignals(0) // its handlers would displace Go's
	return fmt.Errorf("ClickHouse ended: %s", errorOf(run(int32(len(argv)-1), &argv[0])))
}
