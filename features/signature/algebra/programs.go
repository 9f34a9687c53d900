package algebra

import (
	"slices"
	"sync"
)

// programs are the operations on signatures, worked out once as lists of terms.
type programs struct {
	// words are those whose coefficients a Tensor holds: the parts of the Lyndon words, since no others reach the
	// logarithm's coordinates. A word of time and one channel is held once for all the pairs that share it.
	words   []word
	index   map[word]uint16
	columns []word   // each pair's Lyndon words in turn
	places  []uint16 // of the columns among the words

	// dividing makes a segment's fractions from the reciprocals of 1 to Depth.
	dividing      []term
	reciprocals   []Lanes
	after, before joining
	product       []term
	// series[k] is the logarithm's k-th nested factor.
	series [Depth][]term
	// toBasis turns the coefficients of Lyndon words into those of their brackets, with weights.
	toBasis []term
	weights []Lanes
	// scaling multiplies each word by its own in a list of products of the channels' scales, which multiples builds.
	scaling   []term
	multiples []term
}

// joining adds a segment at one end of a path: horner[k] and then grow[k] bring the words of length k up to date.
type joining struct{ horner, grow [Depth + 1][]term }

var compiled = sync.OnceValue(func() *programs {
	p := &programs{index: map[word]uint16{}}
	for first := byte(1); first < Channels; first++ {
		for second := first + 1; second < Channels; second++ {
			p.columns = append(p.columns, lyndonWords(word([]byte{0, first, second}))...)
		}
	}
	lyndon := slices.Compact(slices.SortedFunc(slices.Values(p.columns), shorterFirst))
	p.words = prefixes(suffixes(lyndon))
	for i, w := range p.words {
		p.index[w] = uint16(i)
	}
	for _, w := range p.columns {
		p.places = append(p.places, p.index[w])
	}
	for n := 1; n <= Depth; n++ {
		p.reciprocals = append(p.reciprocals, Broadcast(1/float64(n)))
		for channel := range Channels {
			p.dividing = append(p.dividing, term{fraction(channel, n), uint16(channel), uint16(n - 1)})
		}
	}
	p.after = p.compileJoining(prefixes, func(w word) (word, byte) { return w[:len(w)-1], w[len(w)-1] })
	p.before = p.compileJoining(suffixes, func(w word) (word, byte) { return w[1:], w[0] })
	for _, w := range slices.Backward(p.words) { // longest first, so that the shorter ones are still as they were
		p.product = p.appendSplits(p.product, w, 0, len(w)-1)
	}
	p.compileLogarithm(lyndon)
	p.compileScaling()
	return p
})

// appendSplits adds a term for each way to cut a word in two with a first part of least to most letters.
func (p *programs) appendSplits(terms []term, w word, least, most int) []term {
	for at := least; at <= most; at++ {
		terms = append(terms, term{p.index[w], p.index[w[:at]], p.index[w[at:]]})
	}
	return terms
}

// fraction is where a joining finds a channel's increment divided by n.
func fraction(channel byte, n int) uint16 { return uint16(n-1)*uint16(Channels) + uint16(channel) }

// compileJoining uses Horner's rule. For words of length k, h(∅) = 1 and h(ua) = S(ua) + h(u)·x(a) / (k − |u|),
// or its mirror image: peel takes a letter off one end of a word, and parts gives all that repeating that leaves.
func (p *programs) compileJoining(parts func([]word) []word, peel func(word) (word, byte)) (j joining) {
	for k := 1; k <= Depth; k++ {
		level := slices.DeleteFunc(slices.Clone(p.words), func(w word) bool { return len(w) != k })
		for _, w := range parts(level)[1:] {
			rest, letter := peel(w)
			t := term{p.index[w], p.index[rest], fraction(letter, k-len(rest))}
			if len(w) < k {
				j.horner[k] = append(j.horner[k], t)
			} else {
				j.grow[k] = append(j.grow[k], t)
			}
		}
	}
	return j
}

// compileLogarithm nests log(1 + X) as X(1 + X(−1/2 + X(1/3 + …))), each factor on just the words that are read.
func (p *programs) compileLogarithm(lyndon []word) {
	needed := lyndon
	for k := range Depth {
		var tails []word
		for _, w := range needed {
			if w != "" {
				p.series[k], tails = p.appendSplits(p.series[k], w, 1, len(w)), append(tails, w[1:])
			}
		}
		needed = suffixes(tails)
	}
	// A bracket expands to its own word and later ones, so the change of basis is triangular.
	for i, w := range lyndon {
		expanded := bracket(w)
		for _, later := range lyndon[i+1:] {
			if weight := expanded[later]; weight != 0 {
				p.toBasis = append(p.toBasis, term{p.index[later], p.index[w], uint16(len(p.weights))})
				p.weights = append(p.weights, Broadcast(-weight))
			}
		}
	}
	slices.SortStableFunc(p.toBasis, func(a, b term) int { return int(a.at) - int(b.at) })
}

func (p *programs) compileScaling() {
	known := map[word]uint16{"": 0}
	for _, w := range p.words {
		letters := word(slices.Sorted(slices.Values([]byte(w))))
		for n := 1; n <= len(letters); n++ {
			if _, found := known[letters[:n]]; !found {
				known[letters[:n]] = uint16(len(known))
				p.multiples = append(p.multiples, term{known[letters[:n]], known[letters[:n-1]], uint16(letters[n-1])})
			}
		}
		p.scaling = append(p.scaling, term{p.index[w], p.index[w], known[letters]})
	}
}
