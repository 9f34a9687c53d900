package broker

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/fetch"
)

const (
	// These bound the memory of one round. A broker sends a larger batch whole if it comes first in the answer.
	partitionFetchBytes = 1 << 20
	brokerFetchBytes    = 8 << 20
	maxResponseBytes    = 1 << 30

	readCommittedOnly = 1
	none              = -1 // a replica, an epoch or a session
)

// position is the offset to read next in a partition.
type position struct {
	Partition
	offset int64
}

// stretch is a broker's answer for one partition.
type stretch struct {
	err        error
	lastStable int64
	abortions  []abortion
	log        []byte
}

// rawFetch is a fetch request that reads its own response, to keep the record batches as bytes.
type rawFetch struct {
	fetch.Request
}

type fetchResponse struct {
	stretches map[Partition]stretch
}

func (*fetchResponse) ApiKey() protocol.ApiKey { return protocol.Fetch } //nolint:revive // kafka-go names it

// newFetch keeps the order of the positions, which is the order in which the broker fills its answer.
func newFetch(positions []position, wait time.Duration, maxBytes int32) *rawFetch {
	request := fetch.Request{
		ReplicaID: none, SessionEpoch: none, IsolationLevel: readCommittedOnly,
		MaxWaitTime: int32(wait.Milliseconds()), MinBytes: 1, MaxBytes: maxBytes,
	}
	for i, p := range positions {
		if i == 0 || p.Topic != positions[i-1].Topic {
			request.Topics = append(request.Topics, fetch.RequestTopic{Topic: p.Topic})
		}
		topic := &request.Topics[len(request.Topics)-1]
		topic.Partitions = append(topic.Partitions, fetch.RequestPartition{
			Partition: int32(p.ID), FetchOffset: p.offset, PartitionMaxBytes: partitionFetchBytes,
			CurrentLeaderEpoch: none, LogStartOffset: none,
		})
	}
	return &rawFetch{request}
}

// Required implements protocol.RawExchanger.
func (*rawFetch) Required(map[protocol.ApiKey]int16) bool { return true }

// RawExchange implements protocol.RawExchanger.
func (f *rawFetch) RawExchange(wire io.ReadWriter) (protocol.Message, error) {
	const correlation = 0 // kafka-go counts its own from 1
	if err := protocol.WriteRequest(wire, versions[protocol.Fetch], correlation, clientID, &f.Request); err != nil {
		return nil, err
	}
	var size uint32
	if err := binary.Read(wire, binary.BigEndian, &size); err != nil {
		return nil, err
	}
	if size > maxResponseBytes {
		return nil, fmt.Errorf("a fetch response claims to be %d bytes long", size)
	}
	body := cursor{rest: make([]byte, size)}
	if _, err := io.ReadFull(wire, body.rest); err != nil {
		return nil, err
	}
	if body.int32() != correlation {
		return nil, errors.New("a fetch was answered with another request's response")
	}
	return parseFetchResponse(&body)
}

// parseFetchResponse reads version 11.
func parseFetchResponse(body *cursor) (*fetchResponse, error) {
	body.int32() // throttle time
	if err := refusal(body.int16(), ""); err != nil {
		return nil, err
	}
	body.int32() // session
	response := &fetchResponse{stretches: map[Partition]stretch{}}
	for topics := body.count(); topics > 0 && !body.broken; topics-- {
		topic := string(body.take(int(body.int16())))
		for partitions := body.count(); partitions > 0 && !body.broken; partitions-- {
			partition := Partition{topic, int(body.int32())}
			s := stretch{err: refusal(body.int16(), "")}
			body.int64() // high watermark
			s.lastStable = body.int64()
			body.int64() // log start
			for range body.count() {
				s.abortions = append(s.abortions, abortion{producer: body.int64(), first: body.int64()})
			}
			body.int32() // preferred replica
			s.log = body.nullable(int(body.int32()))
			response.stretches[partition] = s
		}
	}
	if body.broken {
		return nil, errors.New("a fetch response is damaged")
	}
	return response, nil
}
