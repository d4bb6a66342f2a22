// Package nearby finds the texts that share rare words, with no model and without comparing every pair.
package nearby

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/checkins/checkins/digest/internal/gate"
)

const (
	// reach is how many of the latest texts with a word are weighed as neighbours.
	reach = 64
	// nearEnough is the share of weight that neighbours have in common.
	nearEnough = 0.25
)

// Index is a list of texts, by their topics. It is not safe for concurrent use.
type Index struct {
	topics  [][]string
	holders map[string][]int
	weights []float64
	scores  []float64
}

// Hit is a text, by its place in the list.
type Hit struct {
	At    int
	Score float64
}

// New indexes texts.
func New(texts []string) *Index {
	n := len(texts)
	x := &Index{topics: make([][]string, n), holders: map[string][]int{}, weights: make([]float64, n), scores: make([]float64, n)}
	vocabulary := gate.Vocabulary{}
	for i, text := range texts {
		x.topics[i] = vocabulary.Topics(text)
		for _, topic := range x.topics[i] {
			x.holders[topic] = append(x.holders[topic], i)
		}
	}
	for i, topics := range x.topics {
		for _, topic := range topics {
			x.weights[i] += x.rarity(topic)
		}
	}
	return x
}

func (x *Index) rarity(topic string) float64 {
	return math.Log1p(float64(len(x.topics)) / float64(len(x.holders[topic])))
}

// Search returns up to limit texts that share a word with query, best first.
func (x *Index) Search(query string, limit int) []Hit {
	return best(x.weigh(gate.Topics(query), len(x.topics)), limit)
}

// Neighbours returns up to limit texts that are much like the one at a place, best first.
func (x *Index) Neighbours(at, limit int) []Hit {
	hits := x.weigh(x.topics[at], reach)
	for i, hit := range hits {
		hits[i].Score /= max(x.weights[at], x.weights[hit.At])
	}
	return best(slices.DeleteFunc(hits, func(hit Hit) bool { return hit.At == at || hit.Score < nearEnough }), limit)
}

func (x *Index) weigh(topics []string, most int) []Hit {
	var hits []Hit
	for _, topic := range topics {
		holders, rarity := x.holders[topic], x.rarity(topic)
		for _, at := range holders[max(0, len(holders)-most):] {
			if x.scores[at] == 0 {
				hits = append(hits, Hit{At: at})
			}
			x.scores[at] += rarity
		}
	}
	for i, hit := range hits {
		hits[i].Score, x.scores[hit.At] = x.scores[hit.At], 0
	}
	return hits
}

func best(hits []Hit, limit int) []Hit {
	slices.SortFunc(hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), b.At-a.At) })
	return hits[:min(len(hits), limit)]
}

// Twins returns the groups of texts, each in the list's order, that have the same topics
// or, when they are long, all but one. Only these can be repeats of each other.
func (x *Index) Twins() [][]int {
	const fewest, most = 7, 40
	var groups [][]int
	var keys [][]string
	groupOf := map[string]int{}
	for at, topics := range x.topics {
		topics = slices.Sorted(slices.Values(topics))
		key := strings.Join(topics, " ")
		if _, ok := groupOf[key]; !ok {
			groupOf[key], groups, keys = len(groups), append(groups, nil), append(keys, topics)
		}
		groups[groupOf[key]] = append(groups[groupOf[key]], at)
	}
	for group, topics := range keys {
		for i := 0; i < len(topics) && len(topics) >= fewest && len(topics) <= most; i++ {
			if lesser, ok := groupOf[strings.Join(slices.Concat(topics[:i], topics[i+1:]), " ")]; ok {
				groups[group], groups[lesser] = append(groups[group], groups[lesser]...), nil
			}
		}
		slices.Sort(groups[group])
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return len(group) < 2 })
}
