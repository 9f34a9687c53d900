package stack

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/errgroup"

	"github.com/dailyalpha/dailyalpha/config"
)

const clusterID = "ZGFpbHlhbHBoYS1zdGFjaw"

// Tests want a quick start and a small footprint more than they want a fast broker.
var javaFlags = []string{
	"-Xms128m", "-Xmx768m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData",
	"-Djava.net.preferIPv4Stack=true", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
	"-Dorg.slf4j.simpleLogger.showDateTime=true",
}

// Kafka is a cluster of Apache Kafka. Its first broker, whose id is 0, is also the controller.
// Topics are not created by being used.
type Kafka struct {
	Brokers []string // by id; these ask for no TLS and no login

	// A secure cluster has two more listeners, and obeys ACLs for their users.
	TLSAddress  string     // asks for the certificate in TLS
	SASLAddress string     // asks for User and Password over TLS, by PLAIN or either SCRAM
	TLS         config.TLS // the authority, and a client's certificate

	dir        string
	controller string
	nodes      []*process
	// The first broker has a listener that tells its clients to come through a relay.
	relay, relayed string
}

func newKafka(dir string, brokers []string, controller string) *Kafka {
	k := &Kafka{Brokers: brokers, dir: dir, controller: controller}
	for id, address := range brokers {
		k.nodes = append(k.nodes, &process{dir: filepath.Join(dir, strconv.Itoa(id)), addresses: []string{address}})
	}
	k.nodes[0].addresses = append(k.nodes[0].addresses, controller)
	return k
}

// start starts the brokers that are not running.
func (k *Kafka) start() error {
	var starts errgroup.Group
	for id, node := range k.nodes {
		if node.pid() == 0 {
			starts.Go(func() error { return k.startBroker(id) })
		}
	}
	if err := starts.Wait(); err != nil {
		return fmt.Errorf("kafka: %w", err)
	}
	return nil
}

func (k *Kafka) startBroker(id int) error {
	java, err := findTool("java")
	if err != nil {
		return err
	}
	classPath, err := kafkaClassPath()
	if err != nil {
		return err
	}
	node := k.nodes[id]
	if err := writeFiles(node.dir, map[string]string{"server.properties": k.properties(id)}); err != nil {
		return err
	}
	// The codecs unpack native libraries, which a killed broker would leave in the system's temporary folder.
	flags := slices.Concat(javaFlags, []string{"-Djava.io.tmpdir=" + node.dir, "-cp", classPath})
	if _, err := os.Stat(node.file("data/meta.properties")); err != nil {
		format := []string{"kafka.tools.StorageTool", "format", "--cluster-id", clusterID, "--config", "server.properties"}
		for _, mechanism := range []string{"SCRAM-SHA-256", "SCRAM-SHA-512"} {
			format = append(format, "--add-scram", fmt.Sprintf("%s=[name=%s,password=%s]", mechanism, User, Password))
		}
		if err := runTool(node.dir, "java", slices.Concat(flags, format)...); err != nil {
			return fmt.Errorf("formatting its storage, which needs Java 25 or later: %w", err)
		}
	}
	command := exec.Command(java, slices.Concat(flags, []string{"kafka.Kafka", node.file("server.properties")})...)
	return node.start(command, func(ctx context.Context) error { return k.probe(ctx, id) })
}

// probe succeeds once the broker counts itself among the cluster's.
func (k *Kafka) probe(ctx context.Context, id int) error {
	client, err := kgo.NewClient(kgo.SeedBrokers(k.Brokers[id]), kgo.RequestRetries(0))
	if err != nil {
		return err
	}
	defer client.Close()
	brokers, err := kadm.NewClient(client).ListBrokers(ctx)
	if err == nil && !slices.Contains(brokers.NodeIDs(), int32(id)) {
		return fmt.Errorf("broker %d has not joined the cluster", id)
	}
	return err
}

const commonProperties = `log.dirs=data
controller.listener.names=CONTROLLER
inter.broker.listener.name=PLAIN
listener.security.protocol.map=CONTROLLER:PLAINTEXT,PLAIN:PLAINTEXT,RELAYED:PLAINTEXT,TLS:SSL,LOGIN:SASL_SSL
auto.create.topics.enable=false
num.network.threads=2
num.io.threads=4
log.cleaner.dedupe.buffer.size=4194304
log.cleaner.backoff.ms=500
log.index.size.max.bytes=1048576
group.initial.rebalance.delay.ms=0
offsets.topic.num.partitions=1
offsets.topic.replication.factor=1
transaction.state.log.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
broker.heartbeat.interval.ms=500
broker.session.timeout.ms=6000
`

const secureProperties = `ssl.keystore.type=PEM
ssl.keystore.location=../` + serverFile + `
ssl.truststore.type=PEM
ssl.truststore.location=../` + authorityFile + `
listener.name.tls.ssl.client.auth=required
sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512
listener.name.login.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_` + User + `="` + Password + `";
listener.name.login.scram-sha-256.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
listener.name.login.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
super.users=User:ANONYMOUS
allow.everyone.if.no.acl.found=true
`

func (k *Kafka) properties(id int) string {
	properties, roles := commonProperties, "broker"
	var listeners, advertised []string
	listen := func(name, address, reachedAt string) {
		if address != "" {
			listeners = append(listeners, name+"://"+address)
			advertised = append(advertised, name+"://"+reachedAt)
		}
	}
	listen("PLAIN", k.Brokers[id], k.Brokers[id])
	if id == 0 {
		roles = "broker,controller"
		listen("CONTROLLER", k.controller, k.controller)
		listen("RELAYED", k.relayed, k.relay)
		listen("TLS", k.TLSAddress, k.TLSAddress)
		listen("LOGIN", k.SASLAddress, k.SASLAddress)
	}
	if k.TLS.Enabled {
		properties += secureProperties
	}
	return properties + fmt.Sprintf(
		"node.id=%d\nprocess.roles=%s\nlisteners=%s\nadvertised.listeners=%s\ncontroller.quorum.voters=0@%s\ndefault.replication.factor=%d\n",
		id, roles, strings.Join(listeners, ","), strings.Join(advertised, ","), k.controller, len(k.Brokers))
}
