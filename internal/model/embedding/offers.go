package embedding

import (
	"path"
	"strings"

	"github.com/engram9/engram9/internal/model/embedding/bert"
)

// An Offer is a model that has been tried with engram9, at one revision.
type Offer struct {
	Name      string
	Languages string
	Megabytes int // to download

	revision  string
	checksums map[string]string // SHA-256, by file
	prompts   bert.Prompts      // if only its model card says so
}

// offer returns the offer that has a name, with or without its owner, or else one that has only the name.
func offer(name string) Offer {
	for _, o := range Offers() {
		if strings.EqualFold(name, o.Name) || strings.EqualFold(name, path.Base(o.Name)) {
			return o
		}
	}
	return Offer{Name: name}
}

// Offers returns the models that engram9 names. The first is the default.
func Offers() []Offer {
	return []Offer{{
		Name: "sentence-transformers/all-MiniLM-L12-v2", Languages: "English", Megabytes: 134,
		revision: "a50ef00143b4d5391434df20ae11632588ac25be",
		checksums: map[string]string{
			"1_Pooling/config.json":             "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23",
			"config.json":                       "bc451f333af67312ba0de5018ef1c9ba663cb18549443e568f0bd35262dc1c48",
			"config_sentence_transformers.json": "061ca9d39661d6c6d6de5ba27f79a1cd5770ea247f8d46412a68a498dc5ac9f3",
			"model.safetensors":                 "d2d541e5f101695ae495eacd867a8d025ecfe8f9674fb23aa6cf93cdb60a5542",
			"modules.json":                      "84e40c8e006c9b1d6c122e02cba9b02458120b5fb0c87b746c41e0207cf642cf",
			"sentence_bert_config.json":         "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f",
			"tokenizer.json":                    "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
		},
	}, {
		Name: "sentence-transformers/all-MiniLM-L6-v2", Languages: "English", Megabytes: 91,
		revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
		checksums: map[string]string{
			"1_Pooling/config.json":             "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23",
			"config.json":                       "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
			"config_sentence_transformers.json": "061ca9d39661d6c6d6de5ba27f79a1cd5770ea247f8d46412a68a498dc5ac9f3",
			"model.safetensors":                 "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
			"modules.json":                      "84e40c8e006c9b1d6c122e02cba9b02458120b5fb0c87b746c41e0207cf642cf",
			"sentence_bert_config.json":         "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7",
			"tokenizer.json":                    "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
		},
	}, {
		Name: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", Languages: "about 50 languages", Megabytes: 480,
		revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
		checksums: map[string]string{
			"1_Pooling/config.json":             "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23",
			"config.json":                       "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
			"config_sentence_transformers.json": "b8c64b5cece00d8424b4896ea75b512b6008576088497609dfeb6bd63e6d36b8",
			"model.safetensors":                 "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
			"modules.json":                      "8f4b264b80206c830bebbdcae377e137925650a433b689343a63bdc9b3145460",
			"sentence_bert_config.json":         "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f",
			"tokenizer.json":                    "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
		},
	}, {
		Name: "intfloat/e5-small-v2", Languages: "English", Megabytes: 134,
		revision: "ffb93f3bd4047442299a41ebb6fa998a38507c52",
		prompts:  bert.Prompts{Query: "query: ", Document: "passage: "},
		checksums: map[string]string{
			"1_Pooling/config.json":     "987f7a67a38fa564c849bb5d277c52ab9088a84368fc0be31a354125aebb12a0",
			"config.json":               "5dfb0363cd0243be179c03bcaafd1542d0fbb95e8cbcf575fff3e229342adc2f",
			"model.safetensors":         "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1",
			"modules.json":              "c6e29747481e8b5dd2b58401966aeac910de39092f90cda9a704b1545f902b04",
			"sentence_bert_config.json": "948201d8329907aae938fa62f9ceeed53f5694dacc2b87b9f3b78b37ee986529",
			"tokenizer.json":            "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
		},
	}}
}
