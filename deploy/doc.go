// Package deploy holds the tests of the images, the Compose file, the Helm chart and the systemd unit beside it.
package deploy
