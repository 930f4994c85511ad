package memory

// Tokens counts what a model read and wrote, as far as its back end reports it.
type Tokens struct {
	Input  int `json:"input"`
	Output int `json:"output"`
}
