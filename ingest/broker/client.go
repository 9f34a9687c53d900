// Package broker is the engine's Kafka client: a consumer of committed records, a producer, and an election.
//
// It is built on kafka-go's protocol, SASL and compression packages. That library's Reader delivers aborted
// records as data and its Transport answers from a cache of metadata, so neither can tell the engine for
// certain that it has read everything.
package broker

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/metadata"
	"github.com/segmentio/kafka-go/sasl"

	"github.com/dailyalpha/dailyalpha/config"
)

// The values of a message's content-type header.
const (
	JSON  = "application/json"
	Arrow = "application/vnd.apache.arrow.stream"
)

const (
	contentTypeHeader = "content-type"
	connectTimeout    = 5 * time.Second
	requestTimeout    = 10 * time.Second
	retryPause        = 200 * time.Millisecond
)

// Client holds the connections to one cluster. It is safe for concurrent use.
type Client struct {
	seeds []string
	tls   *tls.Config
	login sasl.Mechanism

	// life ends at Close, and with it every request in flight.
	life context.Context
	end  context.CancelFunc

	mu      sync.Mutex
	idle    map[string][]*connection
	brokers []string // where to ask for metadata, the last to answer first
	routes  map[string]route
}

// Dial connects to a cluster and logs in. It fails within five seconds unless one of the brokers answers.
func Dial(ctx context.Context, settings config.Kafka) (*Client, error) {
	c, err := newClient(settings)
	if err != nil {
		return nil, fmt.Errorf("kafka: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	answers := make(chan error, len(c.seeds))
	for _, address := range c.seeds {
		go func() {
			response, err := c.ask[*metadata.Response](ctx, address, &metadata.Request{TopicNames: []string{}})
			if err == nil {
				c.rememberBrokers(address, response.Brokers)
			}
			answers <- err
		}()
	}
	for range c.seeds {
		failure := <-answers
		if failure == nil {
			return c, nil
		}
		// A refused login says more than a broker that is down.
		if err == nil || !isRetriable(failure) {
			err = failure
		}
	}
	c.Close()
	return nil, fmt.Errorf("kafka: %w; %s", err, dialAdvice(err))
}

func newClient(settings config.Kafka) (*Client, error) {
	if len(settings.Brokers) == 0 {
		return nil, errors.New("no broker is named; set kafka.brokers")
	}
	for _, address := range settings.Brokers {
		if _, _, err := net.SplitHostPort(address); err != nil || strings.ContainsAny(address, "/,") {
			return nil, fmt.Errorf("broker %q is not host:port; correct kafka.brokers", address)
		}
	}
	secure, err := settings.TLS.Config()
	if err != nil {
		return nil, err
	}
	login, err := mechanismOf(settings.SASL)
	if err != nil {
		return nil, err
	}
	c := &Client{
		seeds: slices.Clone(settings.Brokers), brokers: slices.Clone(settings.Brokers), tls: secure, login: login,
		idle: map[string][]*connection{}, routes: map[string]route{},
	}
	c.life, c.end = context.WithCancel(context.Background())
	return c, nil
}

func dialAdvice(err error) string {
	var untrusted *tls.CertificateVerificationError
	var network *net.OpError
	switch {
	case errors.Is(err, kafka.SASLAuthenticationFailed):
		return "check kafka.sasl.user and its password"
	case errors.Is(err, kafka.UnsupportedSASLMechanism), errors.Is(err, kafka.IllegalSASLState):
		return "check kafka.sasl.mechanism against the broker's listener"
	case errors.As(err, &untrusted):
		return "check kafka.tls.ca_file and the broker's host name"
	case errors.As(err, &network) && network.Op == "dial": // it never got as far as hanging up
	case errors.As(err, &network) && network.Op == "remote error": // how crypto/tls reports an alert
		return "check kafka.tls.cert_file and key_file"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE):
		return "it hung up, so check that kafka.tls and kafka.sasl match its listener"
	}
	return "check kafka.brokers, and that Kafka is running"
}

// Close ends the requests in flight and closes every connection.
func (c *Client) Close() {
	c.end()
	c.mu.Lock()
	defer c.mu.Unlock()
	for address := range c.idle {
		c.dropIdleLocked(address)
	}
}
