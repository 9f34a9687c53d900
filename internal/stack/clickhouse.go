package stack

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
)

const (
	clickHouseSettings = `<clickhouse>
  <listen_host>127.0.0.1</listen_host>
  <tcp_port>%s</tcp_port>
  <http_port>%s</http_port>
  <users_config>users.xml</users_config>
  <send_crash_reports><enabled>false</enabled></send_crash_reports>
</clickhouse>`

	clickHouseUsers = `<clickhouse>
  <profiles><default/></profiles>
  <users>
    <default><password/><profile>default</profile><networks><ip>127.0.0.1</ip></networks></default>
    <` + User + `><password>` + Password + `</password><profile>default</profile><networks><ip>127.0.0.1</ip></networks></` + User + `>
  </users>
</clickhouse>`

	// The library serves only while a query runs, so the last one sleeps for good.
	clickHouseScript = `SYSTEM START LISTEN TCP; SYSTEM START LISTEN HTTP;
SELECT count() FROM system.numbers WHERE sleepEachRow(1) SETTINGS max_block_size = 1`
)

// ClickHouse is one ClickHouse server. It lets in "default" without a password, and User with Password.
// It is the embedded build, which has no TLS listener, no ON CLUSTER and no replication. It also aborts
// right after it refuses a native connection for its user, password or database, so try those on a private one.
type ClickHouse struct {
	Address     string // the native protocol
	HTTPAddress string

	process *process
}

func newClickHouse(dir, address, httpAddress string) *ClickHouse {
	return &ClickHouse{address, httpAddress, &process{dir: dir, addresses: []string{address, httpAddress}}}
}

func (c *ClickHouse) start() error {
	if c.process.pid() != 0 {
		return nil
	}
	if err := c.launch(); err != nil {
		return fmt.Errorf("clickhouse: %w", err)
	}
	return nil
}

func (c *ClickHouse) launch() error {
	library, err := clickHouseLibrary()
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	shielded, err := freeAddresses(1)
	if err != nil {
		return err
	}
	port, httpPort := portOf(shielded[0]), portOf(c.HTTPAddress)
	if err := writeFiles(c.process.dir, map[string]string{
		"config.xml": fmt.Sprintf(clickHouseSettings, port, httpPort), "users.xml": clickHouseUsers,
	}); err != nil {
		return err
	}
	command := &exec.Cmd{Path: self, Args: []string{
		hostName, library, c.Address, shielded[0], "--path=" + c.process.file("data"), "--config-file=" + c.process.file("config.xml"),
		"--listen_host=127.0.0.1", "--tcp_port=" + port, "--http_port=" + httpPort, "--query=" + clickHouseScript,
	}}
	// Far from Shanghai, so that a date that depends on the server's zone comes out wrong.
	command.Env = append(os.Environ(), "TZ=America/Los_Angeles")
	return c.process.start(command, func(ctx context.Context) error {
		_, err := c.query(ctx, "default", "SELECT 1")
		return err
	})
}

// query goes over HTTP, and so shares no code with the engine's client.
func (c *ClickHouse) query(ctx context.Context, database, sql string) (string, error) {
	address := "http://" + c.HTTPAddress + "/?wait_end_of_query=1&database=" + database
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(sql))
	if err != nil {
		return "", err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	body, err := io.ReadAll(response.Body)
	if err = errors.Join(err, response.Body.Close()); err != nil {
		return "", err
	}
	if response.StatusCode != http.StatusOK {
		return "", errors.New(string(body))
	}
	return strings.TrimSuffix(string(body), "\n"), nil
}

func portOf(address string) string {
	_, port, _ := net.SplitHostPort(address) // this package makes its addresses itself
	return port
}
