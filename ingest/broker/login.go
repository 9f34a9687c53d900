package broker

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/segmentio/kafka-go/protocol/saslauthenticate"
	"github.com/segmentio/kafka-go/protocol/saslhandshake"
	"github.com/segmentio/kafka-go/sasl"
	"github.com/segmentio/kafka-go/sasl/plain"
	"github.com/segmentio/kafka-go/sasl/scram"

	"github.com/dailyalpha/dailyalpha/config"
)

// mechanismOf returns nil when the settings ask for no login.
func mechanismOf(settings config.SASL) (sasl.Mechanism, error) {
	if settings == (config.SASL{}) {
		return nil, nil
	}
	name := strings.ToLower(settings.Mechanism)
	hash, isSCRAM := map[string]scram.Algorithm{"scram-sha-256": scram.SHA256, "scram-sha-512": scram.SHA512}[name]
	if !isSCRAM && name != "plain" {
		return nil, fmt.Errorf("sasl.mechanism is %q; use plain, scram-sha-256 or scram-sha-512", settings.Mechanism)
	}
	password, err := settings.Password.Read()
	if err != nil {
		return nil, fmt.Errorf("sasl: %w", err)
	}
	if settings.User == "" || password == "" {
		return nil, errors.New("sasl lacks a user or a password; set sasl.user and sasl.password")
	}
	if !isSCRAM {
		return plain.Mechanism{Username: settings.User, Password: password}, nil
	}
	mechanism, err := scram.Mechanism(hash, settings.User, password)
	if err != nil {
		// The library's error quotes the password.
		return nil, errors.New("the sasl user or password has a character that SCRAM forbids; choose another")
	}
	return mechanism, nil
}

func (c *connection) logIn(ctx context.Context, mechanism sasl.Mechanism) error {
	offer, err := c.exchange[*saslhandshake.Response](&saslhandshake.Request{Mechanism: mechanism.Name()})
	if err != nil {
		return err
	}
	if err := refusal(offer.ErrorCode, ""); err != nil {
		return err
	}
	session, proof, err := mechanism.Start(ctx)
	for done := false; err == nil && !done; {
		var challenge *saslauthenticate.Response
		challenge, err = c.exchange[*saslauthenticate.Response](&saslauthenticate.Request{AuthBytes: proof})
		if err != nil {
			return err
		}
		if err := refusal(challenge.ErrorCode, ""); err != nil {
			return err
		}
		done, proof, err = session.Next(ctx, challenge.AuthBytes)
	}
	return err
}
