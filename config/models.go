package config

import "maps"

// builtInModels returns the models that can be trained without any settings.
func builtInModels() map[string]Model {
	models := alpha10Models()
	maps.Copy(models, vaeModels())
	maps.Copy(models, classifiers())
	for _, kind := range []string{"mlp", "gbdt", "gru", "agru"} {
		models[kind] = newModel(kind)
	}
	return models
}

// IsBuiltInModel reports whether a model is defined without any settings.
func IsBuiltInModel(name string) bool {
	_, found := builtInModels()[name]
	return found
}
