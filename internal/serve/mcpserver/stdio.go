package mcpserver

import (
	"bufio"
	"context"
	"crypto/rand"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/engram9/engram9/memory"
)

// Serve answers one client, a message a line, until in ends.
func Serve(ctx context.Context, open Opener, sets Sets, version string, in io.Reader, out io.Writer) error {
	ctx = memory.WithSession(ctx, rand.Text())
	shared := &sharedWriter{w: out}
	messages := io.NopCloser(&lineFilter{in: bufio.NewReader(in), out: shared})
	return newServer(open, sets, version).Run(ctx, draining{&mcp.IOTransport{Reader: messages, Writer: shared, MaxLineLength: -1}})
}

// drainTime is how long the last requests get once the input has ended.
const drainTime = 30 * time.Second

// A draining transport answers what it has read before it reports the end of its
// input. The SDK alone would drop the requests of a client that pipes them in.
type draining struct{ mcp.Transport }

func (d draining) Connect(ctx context.Context) (mcp.Connection, error) {
	conn, err := d.Transport.Connect(ctx)
	return &drainingConn{Connection: conn, answered: make(chan struct{}, 1)}, err
}

type drainingConn struct {
	mcp.Connection
	waiting  sync.Map // of request ids
	answered chan struct{}
}

func (c *drainingConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	m, err := c.Connection.Read(ctx)
	if r, ok := m.(*jsonrpc.Request); ok && r.IsCall() && r.Method != "subscriptions/listen" { // which never ends
		c.waiting.Store(r.ID, nil)
	}
	if err != nil {
		c.drain()
	}
	return m, err
}

func (c *drainingConn) Write(ctx context.Context, m jsonrpc.Message) error {
	err := c.Connection.Write(ctx, m)
	if r, ok := m.(*jsonrpc.Response); ok {
		c.waiting.Delete(r.ID)
		select {
		case c.answered <- struct{}{}:
		default:
		}
	}
	return err
}

func (c *drainingConn) drain() {
	deadline := time.After(drainTime)
	for id := range c.waiting.Range {
		for _, waits := c.waiting.Load(id); waits; _, waits = c.waiting.Load(id) {
			select {
			case <-c.answered:
			case <-deadline:
				return
			}
		}
	}
}
