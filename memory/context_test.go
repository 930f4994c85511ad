package memory_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/memory"
)

func TestContextOfALargeStoreKeepsToItsBudget(t *testing.T) {
	t.Parallel()
	ctx, s := t.Context(), open(t, filepath.Join(testenv.Repo(t), "knowledge"))
	pinned := must(s.Remember(ctx, memory.Statement{Text: "Never force-push", Pin: true})).EventID
	var records bytes.Buffer
	for i := range 498 {
		fmt.Fprintf(&records, `{"subject":"s%d","content":"Worker %d drains a queue"}`+"\n", i%20, i)
	}
	fmt.Fprintf(&records, `{"subject":"big","content":%q}`, strings.Repeat("queue ", 80<<10/6))
	must(s.Ingest(ctx, memory.Intake{Reader: &records}))

	for _, question := range []string{"", "queue"} {
		c := must(s.Context(ctx, memory.Task{Question: question, Budget: 500}))
		if len(c.Context) > 2000 || len(c.Facts) < 15 || c.Facts[0] != pinned || !strings.HasSuffix(c.Context, fmt.Sprintf("(%d more left out)\n", c.Omitted)) {
			t.Errorf("%q gave %d bytes: %+v", question, len(c.Context), c)
		}
		if question == "" && len(c.Facts)+c.Omitted != 500 {
			t.Errorf("%d shown and %d left out of 500", len(c.Facts), c.Omitted)
		}
	}
}
