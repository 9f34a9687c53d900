package stack

import (
	"io"
	"net"
)

// shield relays connections to the embedded ClickHouse, which aborts if one of them is reset, as that of a client
// killed with -9 can be. Behind the shield it only ever sees a client that has finished sending, and reads all it says.
func shield(listener net.Listener, target string) {
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer client.Close() //nolint:errcheck // nothing is left to tell
			server, err := net.Dial("tcp", target)
			if err != nil {
				return
			}
			defer server.Close() //nolint:errcheck // likewise
			go func() {
				_, _ = io.Copy(server, client)
				_ = server.(*net.TCPConn).CloseWrite()
			}()
			_, _ = io.Copy(client, server)
			_, _ = io.Copy(io.Discard, server)
		}()
	}
}
