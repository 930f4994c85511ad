package memory_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/engram9/engram9/memory"
)

func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "knowledge-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	store, err := memory.Open(ctx, dir, memory.Options{Create: true})
	if err != nil {
		log.Fatal(err)
	}
	defer store.Close()

	for _, s := range []memory.Statement{
		{Text: "The API listens on port 3000", At: time.Date(2026, 1, 12, 0, 0, 0, 0, time.UTC)},
		{Text: "The API listens on port 8080"},
	} {
		r, err := store.Remember(ctx, s)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(r.Op)
	}

	found, err := store.Recall(ctx, memory.Query{Question: "Which port does the API use?"})
	if err != nil {
		log.Fatal(err)
	}
	for _, hit := range found.Hits {
		fmt.Println(hit.Page+":", hit.Text)
	}

	history, err := store.History(ctx, "api")
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range history.Entries {
		fmt.Println(e.Status, "|", e.Text, "| signed:", e.Signed)
	}
	// Output:
	// added
	// superseded
	// semantic/api.md: The API listens on port 8080
	// superseded | The API listens on port 3000 | signed: true
	// current | The API listens on port 8080 | signed: true
}
