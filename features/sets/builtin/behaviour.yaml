sets:
  behaviour:
    windows: [10, 40, 220]
    min_days: 61
    steps: [rank]
    let:
      market: CSMean($return)
      excess: $return - market
      overnight: $open / $pre_close - 1
      intraday: $close / $open - 1
      day_range: ($high - $low) / $pre_close
      # How far a day's return stands out from the market's, which draws attention.
      salience: Abs(excess) / (Abs($return) + Abs(market) + 0.1)
      turn_change: Log($turnover / Ref($turnover, 1))
    features:
      float_cap: $close * $float_shares
      float_part: $float_shares / $total_shares
      issuance: $total_shares / Ref($total_shares, 240)
      unlocking: $float_shares / Ref($float_shares, 60)
      quiet_momentum: Ref(Mean(If(Abs($return) < 0.04, excess, 0), 220), 20)
      same_season: Ref(Sum(excess, 20), 220)
      suspended: Mean($volume == 0, 60)
      limit_up_{n}: Mean(($return > 0.095) & ($close == $high), n)
      limit_down_{n}: Mean(($return < -0.095) & ($close == $low), n)
      return_rank_{n}: Mean(CSRank($return), n)
      overnight_rank_{n}: Mean(CSRank(overnight), n)
      range_rank_deviation_{n}: Std(CSRank(day_range), n)
      turn_rank_deviation_{n}: Std(CSRank($turnover), n)
      salient_return_{n}: Cov(salience, excess, n)
      excess_skew_{n}: Skew(excess, n)
      beta_{n}: Beta($return, market, n)
      return_per_range_{n}: Mean(intraday / (day_range + 0.005), n)
      return_with_range_{n}: Corr(excess, day_range, n)
      overnight_with_intraday_{n}: Corr(overnight, intraday, n)
      vwap_in_range_{n}: Mean(($vwap - $low) / ($high - $low), n)
      turn_change_deviation_{n}: Std(turn_change, n)
      range_per_turn_{n}: Mean(day_range, n) / Mean($turnover, n)
