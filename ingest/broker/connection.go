package broker

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/apiversions"
)

const (
	clientID = "dailyalpha"
	// Firewalls forget quiet connections without telling either end.
	idleLimit = time.Minute
)

// versions pins every request to a form that Kafka 2.4 and later speak.
var versions = map[protocol.ApiKey]int16{
	protocol.ApiVersions: 0, protocol.SaslHandshake: 1, protocol.SaslAuthenticate: 1,
	protocol.Metadata: 8, protocol.CreateTopics: 4, protocol.DescribeConfigs: 2,
	protocol.Produce: 7, protocol.Fetch: 11, protocol.ListOffsets: 5,
	protocol.FindCoordinator: 2, protocol.JoinGroup: 5, protocol.SyncGroup: 3,
	// From version 1 on, kafka-go swaps two fields of these responses and so reads every error as success.
	protocol.Heartbeat: 0, protocol.LeaveGroup: 0,
}

// connection carries one request at a time to one broker.
type connection struct {
	wire     *protocol.Conn
	speaks   map[protocol.ApiKey]bool
	lastUsed time.Time
}

// ask sends one request to the broker at address.
func (c *Client) ask[R protocol.Message](ctx context.Context, address string, request protocol.Message) (response R, err error) {
	err = c.use(ctx, address, requestTimeout, func(conn *connection) error {
		response, err = conn.exchange[R](request)
		return err
	})
	return response, err
}

func (c *connection) exchange[R protocol.Message](request protocol.Message) (response R, err error) {
	if key := request.ApiKey(); !c.speaks[key] {
		return response, refusal(int16(kafka.UnsupportedVersion), fmt.Sprintf("%s v%d needs Kafka 2.4 or later", key, versions[key]))
	}
	answer, err := c.wire.RoundTrip(request)
	if err != nil {
		return response, err
	}
	response, ok := answer.(R)
	if !ok {
		return response, fmt.Errorf("%s was answered with %T", request.ApiKey(), answer)
	}
	return response, nil
}

// use lends talk a connection to address. An error from talk discards the connection.
// If that one had lain idle, the broker may just have closed it, so talk runs again on a new one.
func (c *Client) use(parent context.Context, address string, timeout time.Duration, talk func(*connection) error) error {
	if c.life.Err() != nil {
		return fmt.Errorf("broker %s: %w", address, net.ErrClosed)
	}
	ctx, cancel := context.WithTimeout(parent, timeout)
	defer cancel()
	defer context.AfterFunc(c.life, cancel)()

	var err error
	conn := c.takeIdle(address)
	if conn != nil {
		err = conn.within(ctx, talk)
	}
	if conn == nil || err != nil && ctx.Err() == nil {
		if conn, err = c.connect(ctx, address); err == nil {
			err = conn.within(ctx, talk)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil {
		if !errors.Is(err, context.Canceled) {
			c.dropIdleLocked(address)
		}
		return fmt.Errorf("broker %s: %w", address, err)
	}
	conn.lastUsed = time.Now()
	c.idle[address] = append(c.idle[address], conn)
	if c.life.Err() != nil {
		c.dropIdleLocked(address)
	}
	return nil
}

// within runs talk, and closes the connection if it fails or ctx ends first.
func (c *connection) within(ctx context.Context, talk func(*connection) error) error {
	stop := context.AfterFunc(ctx, c.close)
	err := talk(c)
	if !stop() {
		return fmt.Errorf("no answer: %w", ctx.Err())
	}
	if err != nil {
		c.close()
	}
	return err
}

func (c *connection) close() { _ = c.wire.Close() } // nothing is buffered, so nothing can be lost

func (c *Client) connect(ctx context.Context, address string) (*connection, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	dial := new(net.Dialer).DialContext
	if c.tls != nil {
		dial = (&tls.Dialer{Config: c.tls}).DialContext
	}
	socket, err := dial(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	conn := &connection{wire: protocol.NewConn(socket, clientID), speaks: map[protocol.ApiKey]bool{protocol.ApiVersions: true}}
	conn.wire.SetVersions(versions)
	return conn, conn.within(ctx, func(conn *connection) error {
		offered, err := conn.exchange[*apiversions.Response](&apiversions.Request{})
		if err != nil {
			return err
		}
		for _, api := range offered.ApiKeys {
			key := protocol.ApiKey(api.ApiKey)
			conn.speaks[key] = api.MinVersion <= versions[key] && versions[key] <= api.MaxVersion
		}
		if c.login == nil {
			return nil
		}
		return conn.logIn(ctx, c.login)
	})
}

func (c *Client) takeIdle(address string) *connection {
	c.mu.Lock()
	defer c.mu.Unlock()
	idle := c.idle[address]
	if len(idle) == 0 {
		return nil
	}
	newest := idle[len(idle)-1]
	if time.Since(newest.lastUsed) > idleLimit {
		c.dropIdleLocked(address)
		return nil
	}
	c.idle[address] = idle[:len(idle)-1]
	return newest
}

func (c *Client) dropIdleLocked(address string) {
	for _, conn := range c.idle[address] {
		conn.close()
	}
	delete(c.idle, address)
}
