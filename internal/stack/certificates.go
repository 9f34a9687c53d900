package stack

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"path/filepath"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
)

const (
	authorityFile = "authority.pem"
	serverFile    = "server.pem" // the key and the certificate
	clientFile    = "client.pem"
	clientKeyFile = "client.key"
)

type certificate struct {
	template     *x509.Certificate
	key          *ecdsa.PrivateKey
	text, secret string // the certificate and its key, in PEM
}

// writeCertificates makes a new authority, with a certificate for a server on 127.0.0.1 and one for a client.
// It returns the client's settings.
func writeCertificates(dir string) (config.TLS, error) {
	authority, err := issue("authority", nil)
	if err != nil {
		return config.TLS{}, err
	}
	server, err := issue("server", authority)
	if err != nil {
		return config.TLS{}, err
	}
	client, err := issue(User, authority)
	if err != nil {
		return config.TLS{}, err
	}
	settings := config.TLS{
		Enabled: true, CAFile: filepath.Join(dir, authorityFile),
		CertFile: filepath.Join(dir, clientFile), KeyFile: filepath.Join(dir, clientKeyFile),
	}
	return settings, writeFiles(dir, map[string]string{
		authorityFile: authority.text, serverFile: server.secret + server.text,
		clientFile: client.text, clientKeyFile: client.secret,
	})
}

// issue makes an authority when there is no issuer.
func issue(name string, issuer *certificate) (*certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	c := &certificate{key: key, template: &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
		KeyUsage: x509.KeyUsageDigitalSignature, BasicConstraintsValid: true,
	}}
	if issuer == nil {
		issuer, c.template.IsCA, c.template.KeyUsage = c, true, x509.KeyUsageCertSign
	}
	signed, err := x509.CreateCertificate(rand.Reader, c.template, issuer.template, &key.PublicKey, issuer.key)
	if err != nil {
		return nil, err
	}
	secret, err := x509.MarshalPKCS8PrivateKey(key)
	c.text = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}))
	c.secret = string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret}))
	return c, err
}
