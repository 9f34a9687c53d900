//go:build integration

package deploy

import (
	"net"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/must"
)

type composition struct {
	Services map[string]struct {
		Command     []string
		Environment map[string]string
		Ports       []struct {
			HostIP string `yaml:"host_ip"`
			Target string
		}
		Volumes []struct{ Type, Source string }
		Secrets []struct{ Source string }
	}
	Secrets map[string]struct{ File string }
}

func compose(t *testing.T) (c composition) {
	output(t, exec.Command("docker-compose", "--file", "compose/compose.yaml", "config", "-q"))
	must.Do(yaml.Unmarshal([]byte(output(t, exec.Command("docker-compose", "--file", "compose/compose.yaml", "config"))), &c))
	return c
}

func TestComposePublishesOnLoopbackAndHoldsNoPassword(t *testing.T) {
	c := compose(t)
	if len(c.Services) != 5 {
		t.Fatalf("there are %d services", len(c.Services))
	}
	for name, service := range c.Services {
		for _, port := range service.Ports {
			if !config.IsLoopback(port.HostIP) {
				t.Errorf("%s publishes port %s on %q", name, port.Target, port.HostIP)
			}
		}
		for variable := range service.Environment {
			if strings.Contains(variable, "PASSWORD") && !strings.HasSuffix(variable, "_FILE") {
				t.Errorf("%s is given %s", name, variable)
			}
		}
		for _, volume := range service.Volumes {
			if _, err := os.Stat(volume.Source); volume.Type == "bind" && err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestComposesServicesFindEachOtherAndTheirSecrets(t *testing.T) {
	c, settings := compose(t), load(t, map[string]string{config.FileName: read("compose/dailyalpha.yaml")})
	engine, clickHouse := c.Services["engine"], c.Services["clickhouse"].Environment
	requireCommand(t, engine.Command...)
	output(t, exec.Command("promtool", "check", "config", "--syntax-only", "compose/prometheus.yml"))

	_, port, _ := net.SplitHostPort(settings.Monitor.Listen)
	scraping := read("compose/prometheus.yml")
	for claim, holds := range map[string]bool{
		"Kafka advertises the engine's broker": strings.Contains(c.Services["kafka"].Environment["KAFKA_ADVERTISED_LISTENERS"], settings.Kafka.Brokers[0]),
		"ClickHouse has the engine's user":     clickHouse["CLICKHOUSE_USER"] == settings.ClickHouse.User,
		"ClickHouse has the engine's password": clickHouse["CLICKHOUSE_PASSWORD_FILE"] == settings.ClickHouse.Password.File,
		"the dashboard's port is published":    engine.Ports[0].Target == port,
		"Prometheus scrapes that port":         strings.Contains(scraping, "engine:"+port),
		"Prometheus sends the token":           strings.Contains(scraping, settings.Monitor.Token.File),
	} {
		if !holds {
			t.Errorf("it is not so that %s", claim)
		}
	}
	for _, file := range []string{settings.Monitor.Token.File, settings.ClickHouse.Password.File} {
		if !slices.Contains(engine.Secrets, struct{ Source string }{path.Base(file)}) {
			t.Errorf("the engine is not given %s", file)
		}
	}
}

func TestSecretsAreMadeOnceAndAllDiffer(t *testing.T) {
	dir := t.TempDir()
	write(dir, map[string]string{"make-secrets.sh": read("compose/make-secrets.sh")})
	wanted, seen := compose(t).Secrets, map[string]bool{}
	for range 2 {
		output(t, exec.Command("bash", filepath.Join(dir, "make-secrets.sh")))
		for _, secret := range wanted {
			seen[must.Get(config.Secret{File: filepath.Join(dir, "secrets", filepath.Base(secret.File))}.Read())] = true
		}
	}
	if mode := must.Get(os.Stat(filepath.Join(dir, "secrets"))).Mode().Perm(); len(seen) != len(wanted) || mode != 0o700 {
		t.Errorf("%d secrets had %d values, in a folder of mode %o", len(wanted), len(seen), mode)
	}
}
