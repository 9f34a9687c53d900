sets:
  bars30:
    days: 30
    steps: [gaussian_rank]
    features:
      overnight: $open / $pre_close - 1
      intraday: $close / $open - 1
      close_to_vwap: $close / $vwap
      upper_shadow: ($high - Greater($open, $close)) / $close
      lower_shadow: (Less($open, $close) - $low) / $close
      turnover: $turnover
      amount: $amount
      close_to_mean: $close / Mean($close, 20)
