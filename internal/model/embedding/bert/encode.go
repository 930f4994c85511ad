package bert

import (
	"math"
	"runtime"
	"sync"
	"sync/atomic"
)

// batchTokens is about how many tokens are encoded together. More would leave the CPU's cache.
const batchTokens = 192

// Embed returns a vector for each text, of whatever length the model gives it. What lies
// beyond the model's limit of tokens is left out. No text has any effect on another's vector.
func (m *Model) Embed(texts []string) (vectors [][]float32) {
	var batches [][][]int32
	columns := 0
	for _, text := range texts {
		tokens := m.Tokens(text)
		if columns += len(tokens); len(batches) == 0 || columns > batchTokens {
			batches, columns = append(batches, nil), len(tokens)
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], tokens)
	}
	var room []float32
	for _, batch := range batches {
		vectors = append(vectors, m.encode(batch, &room)...)
	}
	return vectors
}

// Tokens returns the ids of the tokens that the model reads a text as.
func (m *Model) Tokens(text string) []int32 { return m.tokenizer.tokens(text, m.MaxTokens) }

// encode runs the texts through the model side by side: each matrix has a row for each
// feature and a column for each token. It works in room, which it grows if need be.
func (m *Model) encode(texts [][]int32, room *[]float32) (vectors [][]float32) {
	c, columns := m.Encoder, 0
	for _, tokens := range texts {
		columns += len(tokens)
	}
	// Attention writes up to a tile beyond a text. An odd number of tiles spreads the rows over the cache.
	stride := (roundUp(columns, tileColumns) + tileColumns) | tileColumns
	if size := (5*c.Width + c.Inner) * stride; len(*room) < size {
		*room = make([]float32, size)
	}
	free := *room
	next := func(rows int) matrix {
		x := matrix{free[:rows*stride], rows, columns, stride}
		free = free[rows*stride:]
		return x
	}
	x, q, k, v, y, inner := next(c.Width), next(c.Width), next(c.Width), next(c.Width), next(c.Width), next(c.Inner)

	clear(x.data)
	column := 0
	for _, tokens := range texts {
		for i, token := range tokens {
			word, position := m.tokens[int(token)*c.Width:], m.positions[i*c.Width:]
			for f := range c.Width {
				y.data[f*stride+column] = word[f] + position[f] + m.segments[f]
			}
			column++
		}
	}
	x.addAndNormalise(y, m.norm, c.Epsilon)

	for _, l := range m.layers {
		size := c.Width / c.Heads
		inParallel(c.Heads, func(head int) {
			from := head * size
			l.query.apply(q, x, from, size)
			l.key.apply(k, x, from, size)
			l.value.apply(v, x, from, size)
			attend(texts, y.band(from, size), q.band(from, size), k.band(from, size), v.band(from, size))
		})
		inParallel(c.Width/tileRows, func(i int) { l.mix.apply(q, y, i*tileRows, tileRows) })
		x.addAndNormalise(q, l.mixNorm, c.Epsilon)
		inParallel(c.Inner/tileRows, func(i int) {
			l.expand.apply(inner, x, i*tileRows, tileRows)
			inner.band(i*tileRows, tileRows).activate()
		})
		inParallel(c.Width/tileRows, func(i int) { l.contract.apply(y, inner, i*tileRows, tileRows) })
		x.addAndNormalise(y, l.contractNorm, c.Epsilon)
	}

	column = 0
	for _, tokens := range texts {
		pooled := len(tokens)
		if m.PoolFirst {
			pooled = 1
		}
		vector := make([]float32, c.Width)
		for f := range vector {
			for _, value := range x.row(f)[column : column+pooled] {
				vector[f] += value / float32(pooled)
			}
		}
		vectors, column = append(vectors, vector), column+len(tokens)
	}
	return vectors
}

// attend sets out to one head's attention, within each text. It goes from left to right, so
// that each text overwrites what the last one spilled into its columns.
func attend(texts [][]int32, out, q, k, v matrix) {
	longest := 0
	for _, tokens := range texts {
		longest = max(longest, len(tokens))
	}
	scores := make([]float32, roundUp(longest, tileRows)*tileColumns) // of each key, for a tile of queries
	scale, start := float32(1/math.Sqrt(float64(q.rows))), 0
	var noBias [tileRows]float32
	for _, tokens := range texts {
		n := len(tokens)
		for column := start; column < start+n; column += tileColumns {
			for key := 0; key < n; key += tileRows {
				multiply(scores[key*tileColumns:], tileColumns, noBias[:], k.data[start+key:], 1, k.stride, q.data[column:], q.stride, q.rows)
			}
			softmax(scores[:n*tileColumns], min(tileColumns, start+n-column), scale)
			for f := 0; f < v.rows; f += tileRows {
				multiply(out.data[f*out.stride+column:], out.stride, noBias[:], v.data[f*v.stride+start:], v.stride, 1, scores, tileColumns, n)
			}
		}
		start += n
	}
}

// inParallel calls do with each number below n, on all the cores.
func inParallel(n int, do func(int)) {
	var next atomic.Int64
	var done sync.WaitGroup // of the work, so that nobody waits for a helper that never got a core
	done.Add(n)
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			do(i)
			done.Done()
		}
	}
	for range min(runtime.GOMAXPROCS(0), n) - 1 {
		go work()
	}
	work()
	done.Wait()
}
