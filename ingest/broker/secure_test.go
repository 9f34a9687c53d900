//go:build integration

package broker_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/stack"
)

func TestSecureCluster(t *testing.T) {
	t.Parallel()
	server := stack.NewKafka(t, stack.KafkaOptions{Secure: true})
	c := connect(t, server.Settings(t))
	trusting := config.TLS{Enabled: true, CAFile: server.TLS.CAFile}
	login := func(mechanism, password string) config.Kafka {
		return config.Kafka{Brokers: []string{server.SASLAddress}, TLS: trusting, SASL: config.SASL{
			Mechanism: mechanism, User: stack.User, Password: stack.SecretOf(t, password),
		}}
	}

	for name, settings := range map[string]config.Kafka{
		"certificate":   {Brokers: []string{server.TLSAddress}, TLS: server.TLS},
		"plain":         login("plain", stack.Password),
		"scram-sha-256": login("scram-sha-256", stack.Password),
		"scram-sha-512": login("scram-sha-512", stack.Password),
	} {
		t.Run("works with "+name, func(t *testing.T) {
			secure := &cluster{t: t, settings: c.settings, client: dial(t, settings)}
			topic := secure.topic(name, 1)
			must.Do(secure.client.Produce(t.Context(), topic, recordsFor(0, []string{"sealed"})))
			secure.reader(nil, topic).drain().expect(topic, 0, "sealed")
		})
	}

	const wrong = "not-the-password"
	unexpected := login("plain", stack.Password)
	unexpected.Brokers, unexpected.TLS = server.Brokers, config.TLS{}
	for name, refused := range map[string]struct {
		settings config.Kafka
		advice   string
	}{
		"wrong plain password":  {login("plain", wrong), "its password"},
		"wrong scram password":  {login("scram-sha-512", wrong), "its password"},
		"no login":              {config.Kafka{Brokers: []string{server.SASLAddress}, TLS: trusting}, "kafka.sasl"},
		"a login not asked for": {unexpected, "kafka.sasl.mechanism"},
		"no TLS":                {config.Kafka{Brokers: []string{server.TLSAddress}}, "kafka.tls"},
		"TLS not asked for":     {config.Kafka{Brokers: server.Brokers, TLS: trusting}, "kafka.tls"},
		"no certificate":        {config.Kafka{Brokers: []string{server.TLSAddress}, TLS: trusting}, "kafka.tls"},
		"unknown authority":     {config.Kafka{Brokers: []string{server.TLSAddress}, TLS: config.TLS{Enabled: true}}, "ca_file"},
	} {
		t.Run("explains "+name, func(t *testing.T) {
			_, err := broker.Dial(t.Context(), refused.settings)
			if must.Fail(t, err, refused.advice); strings.Contains(err.Error(), wrong) || strings.Contains(err.Error(), stack.Password) {
				t.Fatalf("the password is in %q", err)
			}
		})
	}

	t.Run("needs no right to create a topic that exists", func(t *testing.T) {
		prefix := c.settings.TopicPrefix + "guarded."
		existing := c.topic("guarded.old", 2)
		for _, rule := range []*kadm.ACLBuilder{
			kadm.NewACLs().Topics(prefix).ResourcePatternType(kadm.ACLPatternPrefixed).Operations(kadm.OpWrite),
			kadm.NewACLs().Clusters().ResourcePatternType(kadm.ACLPatternLiteral).Operations(kadm.OpDescribe),
		} {
			results, err := c.admin.CreateACLs(t.Context(), rule.Allow("User:"+stack.User).AllowHosts("*"))
			must.Do(err)
			must.Do(results[0].Err)
		}
		client := dial(t, login("plain", stack.Password))
		names := numbered(prefix+"new", 5000)
		eventually(t, "the broker refuses to create topics", func() bool {
			_, err := client.EnsureTopic(t.Context(), names[0], 1)
			names = names[1:]
			return err != nil && strings.Contains(err.Error(), "grant this user Create")
		})
		if partitions, err := client.EnsureTopic(t.Context(), existing, 1); err != nil || partitions != 2 {
			t.Fatalf("got %d partitions and %v", partitions, err)
		}
		_, err := client.NewConsumer([]string{existing}, nil).Poll(t.Context(), broker.PollOptions{})
		must.Fail(t, err, existing, "Authorization")
	})

	t.Run("ends an election that Kafka forbids", func(t *testing.T) {
		group := c.settings.TopicPrefix + "election"
		results, err := c.admin.CreateACLs(t.Context(), kadm.NewACLs().Groups(group).
			ResourcePatternType(kadm.ACLPatternLiteral).Operations(kadm.OpDescribe).Allow("User:"+stack.User).AllowHosts("*"))
		must.Do(err)
		must.Do(results[0].Err)
		client := dial(t, login("plain", stack.Password))
		c.topic("election", 1)
		eventually(t, "the broker obeys the rule", func() bool {
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
			defer cancel()
			err = client.Elect(ctx, group, func(bool) {})
			return err != nil
		})
		must.Fail(t, err, group, "grant this user Read")
	})
}
