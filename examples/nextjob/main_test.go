package main

import (
	"testing"

	"github.com/engram9/engram9/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func Example() {
	main()
	// Output:
	// job-1 hires atlas: FAILURE
	// job-2 recalls "atlas missed the deadline", and may choose another provider
	// job-2 hires beacon: SUCCESS
	// job-2 evaluates the lesson: STRENGTHEN
}
