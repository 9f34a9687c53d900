package algebra

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Letters name the channels, in the order of the alphabet: time, open, high, low, close, volume.
const Letters = "tohlcv"

// A word is a string of channel numbers, so that strings compare as words do.
type word = string

// shorterFirst is the order of every list of words here, and the one in which the libraries give coordinates.
func shorterFirst(a, b word) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }

// isLyndon reports whether a word comes before each of its proper suffixes.
func isLyndon(w word) bool {
	for i := 1; i < len(w); i++ {
		if w[i:] <= w {
			return false
		}
	}
	return true
}

// lyndonWords returns those over the given letters, which ascend, up to Depth.
func lyndonWords(letters word) []word {
	var found []word
	level := []word{""}
	for range Depth {
		var next []word
		for _, w := range level {
			for i := range len(letters) {
				next = append(next, w+letters[i:i+1])
			}
		}
		level = next
		found = append(found, slices.DeleteFunc(slices.Clone(level), func(w word) bool { return !isLyndon(w) })...)
	}
	return found
}

// bracket expands a Lyndon word's standard bracketing, which splits off its longest Lyndon suffix, into words.
func bracket(w word) map[word]float64 {
	if len(w) == 1 {
		return map[word]float64{w: 1}
	}
	split := 1
	for !isLyndon(w[split:]) {
		split++
	}
	expanded, right := map[word]float64{}, bracket(w[split:])
	for u, a := range bracket(w[:split]) {
		for v, b := range right {
			expanded[u+v] += a * b
			expanded[v+u] -= a * b
		}
	}
	return expanded
}

// derive returns, once each and in order, the parts that cut gives for the words and each place in them.
func derive(words []word, cut func(w word, at int) word) []word {
	parts := map[word]bool{}
	for _, w := range words {
		for at := range len(w) + 1 {
			parts[cut(w, at)] = true
		}
	}
	return slices.SortedFunc(maps.Keys(parts), shorterFirst)
}

func prefixes(words []word) []word { return derive(words, func(w word, at int) word { return w[:at] }) }
func suffixes(words []word) []word { return derive(words, func(w word, at int) word { return w[at:] }) }

func spell(w word) string { return strings.Map(func(r rune) rune { return rune(Letters[r]) }, w) }
