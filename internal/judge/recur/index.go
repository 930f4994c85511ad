package recur

import (
	"slices"

	"github.com/engram9/engram9/internal/text/search"
)

// An Index finds texts with many words in common, so that not every pair has to
// be compared. The zero value is empty.
type Index struct {
	holders map[string][]int
	sizes   []int
}

// crowded is how many texts may hold a word before it no longer tells them apart.
const crowded = 200

// Add files a text under the next number, from 0.
func (ix *Index) Add(text string) {
	if ix.holders == nil {
		ix.holders = make(map[string][]int)
	}
	words := stems(text)
	for _, w := range words {
		ix.holders[w] = append(ix.holders[w], len(ix.sizes))
	}
	ix.sizes = append(ix.sizes, len(words))
}

// Near returns, in order, the texts that share a third of the shorter one's words with text.
func (ix *Index) Near(text string) []int {
	near, _ := ix.near(text, crowded)
	return near
}

// Nearest is [Index.Near] at a fixed cost: of the first few texts with each word, the few that share the most.
func (ix *Index) Nearest(text string, few int) []int {
	near, shared := ix.near(text, few)
	slices.SortStableFunc(near, func(a, b int) int { return shared[b] - shared[a] })
	return near[:min(len(near), few)]
}

func (ix *Index) near(text string, perWord int) (near []int, shared map[int]int) {
	words := stems(text)
	shared = make(map[int]int)
	common := 0 // counted as shared by any text that has another word too
	for _, w := range words {
		if len(ix.holders[w]) > crowded {
			common++
			continue
		}
		for _, i := range ix.holders[w][:min(len(ix.holders[w]), perWord)] {
			shared[i]++
		}
	}
	for i, n := range shared {
		if 3*(n+common) >= min(len(words), ix.sizes[i]) {
			near = append(near, i)
		}
	}
	slices.Sort(near)
	return near, shared
}

// stems returns the first letters of each word that tells, which is stem enough here.
func stems(text string) []string {
	words := search.Terms(text)
	for i, w := range words {
		if letters := []rune(w); len(letters) > 4 {
			words[i] = string(letters[:4])
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}
