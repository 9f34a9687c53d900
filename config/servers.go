package config

// Kafka says where the brokers are and what the topics are called.
type Kafka struct {
	Brokers []string `yaml:"brokers"` // host:port
	// TopicPrefix and a dataset's name make its input topic.
	TopicPrefix  string `yaml:"topic_prefix"`
	ScoresTopic  string `yaml:"scores_topic"`
	RejectsTopic string `yaml:"rejects_topic"`
	TLS          TLS    `yaml:"tls"`
	SASL         SASL   `yaml:"sasl"`
}

// SASL is how the engine logs in to Kafka. An empty Mechanism means that it does not.
type SASL struct {
	Mechanism string `yaml:"mechanism"` // plain, scram-sha-256 or scram-sha-512
	User      string `yaml:"user"`
	Password  Secret `yaml:"password"`
}

// ClickHouse says where the scores' database is.
type ClickHouse struct {
	Addresses []string `yaml:"addresses"` // host:port of the native protocol, tried in order
	Database  string   `yaml:"database"`
	User      string   `yaml:"user"`
	Password  Secret   `yaml:"password"`
	TLS       TLS      `yaml:"tls"`
	// Cluster, when set, makes the tables replicated across that cluster.
	Cluster string `yaml:"cluster"`
}

// TLS secures a connection. Without a CAFile the system's roots are trusted.
type TLS struct {
	Enabled  bool   `yaml:"enabled"`
	CAFile   string `yaml:"ca_file"`
	CertFile string `yaml:"cert_file"`
	KeyFile  string `yaml:"key_file"`
}

// Secret says where a password is kept. Settings never hold the password itself, so they are safe to log.
type Secret struct {
	Env  string `yaml:"env"`
	File string `yaml:"file"`
}

// FinalsTopic names the small topic that lists the finals sent to a scores topic.
func FinalsTopic(scoresTopic string) string { return scoresTopic + ".finals" }
