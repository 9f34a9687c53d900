apiVersion: v2
name: dailyalpha
description: Live engines that score China's A-shares, with jobs that verify, backfill and train
type: application
version: 0.1.0
kubeVersion: ">=1.27.0-0"
