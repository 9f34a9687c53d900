sets:
  forest18:
    windows: [1, 5, 10, 20]
    let:
      gain: $close / Ref($close, n) - 1
      rank_1: CSRank($close / Ref($close, 1) - 1)
      rank_5: CSRank($close / Ref($close, 5) - 1)
      rank_10: CSRank($close / Ref($close, 10) - 1)
      amount_5: Mean($amount, 5)
      amount_20: Mean($amount, 20)
    features:
      return_{n}: gain
      return_rank_{n}: CSRank(gain)
      amount_1_to_5: $amount / amount_5
      amount_5_to_20: amount_5 / amount_20
      amount_rank_1_to_5: CSRank($amount) / CSRank(amount_5)
      amount_rank_5_to_20: CSRank(amount_5) / CSRank(amount_20)
      return_rank_1_to_5: rank_1 / rank_5
      return_rank_5_to_10: rank_5 / rank_10
      volatility_20: Std($return, 20)
      turnover_20: Mean($turnover, 20)
      ln_cap: Log($cap)
      earnings_yield: $$earnings_ttm / $cap
