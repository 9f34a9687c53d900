package broker

import (
	"context"
	"encoding/binary"
	"errors"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/consumer"
	"github.com/segmentio/kafka-go/protocol/findcoordinator"
	"github.com/segmentio/kafka-go/protocol/heartbeat"
	"github.com/segmentio/kafka-go/protocol/joingroup"
	"github.com/segmentio/kafka-go/protocol/leavegroup"
	"github.com/segmentio/kafka-go/protocol/syncgroup"
)

// assignor names the rule by which the partition is given out: it stays with its owner.
const assignor = "dailyalpha-incumbent"

// seat is one member's place in a consumer group whose topic has the group's name.
type seat struct {
	group       string
	coordinator string
	member      string // "" outside the group
	generation  int32
	owner       bool // it was given the partition in that generation
}

// join takes part in one rebalance. With an error the seat keeps its old generation, but may have a new member id.
func (c *Client) join(ctx context.Context, s seat) (seat, error) {
	found, _, err := c.askAny[*findcoordinator.Response](ctx, &findcoordinator.Request{Key: s.group})
	if err == nil {
		err = refusal(found.ErrorCode, "")
	}
	if err != nil {
		return s, err
	}
	s.coordinator = hostPort(found.Host, found.Port)

	subscription := consumer.Subscription{Topics: []string{s.group}}
	if s.owner {
		subscription.UserData = binary.BigEndian.AppendUint32(nil, uint32(s.generation))
	}
	claim, err := protocol.Marshal(0, subscription)
	if err != nil {
		return s, err
	}
	joined, err := c.askPatiently[*joingroup.Response](ctx, s, &joingroup.Request{
		GroupID: s.group, MemberID: s.member, ProtocolType: "consumer",
		SessionTimeoutMS: int32(sessionTimeout.Milliseconds()), RebalanceTimeoutMS: int32(rebalanceTimeout.Milliseconds()),
		Protocols: []joingroup.RequestProtocol{{Name: assignor, Metadata: claim}},
	})
	if err != nil {
		return s, err
	}
	if err = refusal(joined.ErrorCode, ""); err == nil || errors.Is(err, kafka.MemberIDRequired) {
		s.member = joined.MemberID
	}
	if err != nil {
		return s, err
	}
	return c.sync(ctx, s, joined)
}

func (c *Client) sync(ctx context.Context, s seat, joined *joingroup.Response) (seat, error) {
	// Only the member that has to assign is told of the others.
	assignments, err := assign(s.group, joined.Members)
	if err != nil {
		return s, err
	}
	synced, err := c.askPatiently[*syncgroup.Response](ctx, s, &syncgroup.Request{
		GroupID: s.group, MemberID: s.member, GenerationID: joined.GenerationID, Assignments: assignments,
	})
	if err == nil {
		err = refusal(synced.ErrorCode, "")
	}
	if err != nil {
		return s, err
	}
	var assignment consumer.Assignment
	if len(synced.Assignments) > 0 {
		if err := protocol.Unmarshal(synced.Assignments, 0, &assignment); err != nil {
			return s, err
		}
	}
	s.generation, s.owner = joined.GenerationID, len(assignment.AssignedPartitions) > 0
	return s, nil
}

// assign gives the partition to the member that owned it last, or else to the first.
func assign(topic string, members []joingroup.ResponseMember) ([]syncgroup.RequestAssignment, error) {
	owner, latest := 0, uint32(0)
	for i, member := range members {
		var subscription consumer.Subscription
		if err := protocol.Unmarshal(member.Metadata, 0, &subscription); err != nil {
			return nil, err
		}
		if claim := subscription.UserData; len(claim) == 4 && binary.BigEndian.Uint32(claim) > latest {
			owner, latest = i, binary.BigEndian.Uint32(claim)
		}
	}
	assignments := make([]syncgroup.RequestAssignment, len(members))
	for i, member := range members {
		var assignment consumer.Assignment
		if i == owner {
			assignment.AssignedPartitions = []consumer.TopicPartition{{Topic: topic, Partitions: []int32{0}}}
		}
		encoded, err := protocol.Marshal(0, assignment)
		if err != nil {
			return nil, err
		}
		assignments[i] = syncgroup.RequestAssignment{MemberID: member.MemberID, Assignment: encoded}
	}
	return assignments, nil
}

// askPatiently is for the requests that a coordinator holds until the other members have sent theirs.
func (c *Client) askPatiently[R protocol.Message](ctx context.Context, s seat, request protocol.Message) (response R, err error) {
	err = c.use(ctx, s.coordinator, rebalanceTimeout+heartbeatTimeout, func(conn *connection) error {
		response, err = conn.exchange[R](request)
		return err
	})
	return response, err
}

func (c *Client) heartbeat(ctx context.Context, s seat) error {
	ctx, cancel := context.WithTimeout(ctx, heartbeatTimeout)
	defer cancel()
	response, err := c.ask[*heartbeat.Response](ctx, s.coordinator, &heartbeat.Request{
		GroupID: s.group, MemberID: s.member, GenerationID: s.generation,
	})
	if err != nil {
		return err
	}
	return refusal(response.ErrorCode, "")
}

// leave spares the others the wait for the session to end, which is all that happens if it fails.
func (c *Client) leave(ctx context.Context, s seat) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), heartbeatTimeout)
	defer cancel()
	if s.member != "" {
		_, _ = c.ask[*leavegroup.Response](ctx, s.coordinator, &leavegroup.Request{GroupID: s.group, MemberID: s.member})
	}
}
