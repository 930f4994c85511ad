package event

// Verdict is the kind of event that says what came of putting its targets, which are
// notes, to a model. Its Result is one of those below, and its text the reason.
const Verdict Kind = "verdict"

const (
	Integrated Result = "integrated" // facts speak for the note
	Skipped    Result = "skipped"    // it holds nothing worth keeping
	Failed     Result = "failed"
	Unclear    Result = "unknown" // the model gave no verdict that could be used
	Reset      Result = "pending" // an operator has put it back in the queue
)
