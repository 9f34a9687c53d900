package stack

import (
	"context"
	"crypto/tls"
	"net"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
)

// Relay is a stretch of network, between its clients and one server, that a test can cut.
type Relay struct {
	Address string

	cut atomic.Bool
}

// Cut drops all traffic without closing a connection, as a dead switch does.
func (r *Relay) Cut() { r.cut.Store(true) }

// Mend lets traffic pass again, on connections that have lost none.
func (r *Relay) Mend() { r.cut.Store(false) }

// NewRelay relays to the server at target until the test ends.
func NewRelay(t testing.TB, target string) *Relay {
	t.Helper()
	return startRelay(t, listen(t, "127.0.0.1:0"), target)
}

// NewTLSRelay puts TLS in front of the server at target, and returns what a client needs to trust it.
func NewTLSRelay(t testing.TB, target string) (*Relay, config.TLS) {
	t.Helper()
	dir := t.TempDir()
	settings, err := writeCertificates(dir)
	must(t, err)
	pair, err := tls.LoadX509KeyPair(filepath.Join(dir, serverFile), filepath.Join(dir, serverFile))
	must(t, err)
	listener := tls.NewListener(listen(t, "127.0.0.1:0"), &tls.Config{Certificates: []tls.Certificate{pair}})
	return startRelay(t, listener, target), settings
}

func listen(t testing.TB, address string) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", address)
	must(t, err)
	return listener
}

func startRelay(t testing.TB, listener net.Listener, target string) *Relay {
	r := &Relay{Address: listener.Addr().String()}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			running.Go(func() { r.serve(ctx, client, target) })
		}
	})
	t.Cleanup(func() {
		cancel()
		must(t, listener.Close())
		running.Wait()
	})
	return r
}

func (r *Relay) serve(ctx context.Context, client net.Conn, target string) {
	defer func() { _ = client.Close() }()
	server, err := new(net.Dialer).DialContext(ctx, "tcp", target)
	if err != nil {
		return
	}
	defer func() { _ = server.Close() }()
	ended := make(chan struct{}, 2)
	go r.pump(server, client, ended)
	go r.pump(client, server, ended)
	select {
	case <-ended:
	case <-ctx.Done():
	}
}

func (r *Relay) pump(to, from net.Conn, ended chan<- struct{}) {
	buffer, broken := make([]byte, 64<<10), false
	for err := error(nil); err == nil; {
		var n int
		n, err = from.Read(buffer)
		if broken = broken || r.cut.Load(); !broken && n > 0 {
			_, err = to.Write(buffer[:n])
		}
	}
	ended <- struct{}{}
}
