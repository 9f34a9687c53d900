package broker

import "context"

// TopicState is what a topic has now.
type TopicState struct{ Partitions, Leaderless int }

// Inspect asks once about topics, and leaves out those that do not exist. It creates none.
func (c *Client) Inspect(ctx context.Context, topics ...string) (map[string]TopicState, error) {
	leaders, err := c.leaders(ctx, topics...)
	states := map[string]TopicState{}
	for topic, addresses := range leaders {
		state := TopicState{Partitions: len(addresses)}
		for _, address := range addresses {
			if address == "" {
				state.Leaderless++
			}
		}
		states[topic] = state
	}
	return states, err
}
