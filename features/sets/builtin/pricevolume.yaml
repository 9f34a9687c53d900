sets:
  pricevolume:
    windows: [5, 10, 20, 60, 120, 240]
    min_days: 61
    steps: [rank]
    let:
      market: CSWMean($return, $pre_close * $total_shares)
      overnight: $open / $pre_close - 1
      intraday: $close / $open - 1
      close_to_vwap: $close / $vwap
      day_range: ($high - $low) / $close
      mean_turn: Mean($turnover, n)
      last_turn: Ref($turnover, 1)
    features:
      cap: $cap
      price: $close
      days_listed: $days_listed
      return_today: $return
      overnight_today: overnight
      intraday_today: intraday
      close_to_vwap_today: close_to_vwap
      turn_today: $turnover
      range_today: day_range
      return_yesterday: Ref($return, 1)
      overnight_yesterday: Ref(overnight, 1)
      intraday_yesterday: Ref(intraday, 1)
      close_to_vwap_yesterday: Ref(close_to_vwap, 1)
      turn_yesterday: last_turn
      range_yesterday: Ref(day_range, 1)
      return_{n}: $close / Ref($close, n) - 1
      return_deviation_{n}: Std($return, n)
      return_max_{n}: Max($return, n)
      return_min_{n}: Min($return, n)
      excess_deviation_{n}: Std($return - market, n)
      turn_{n}: mean_turn
      overnight_{n}: Mean(overnight, n)
      abs_overnight_{n}: Mean(Abs(overnight), n)
      intraday_{n}: Mean(intraday, n)
      close_to_vwap_{n}: Mean(close_to_vwap, n)
      range_{n}: Mean(day_range, n)
      upper_shadow_{n}: Mean(($high - Greater($open, $close)) / $close, n)
      lower_shadow_{n}: Mean((Less($open, $close) - $low) / $close, n)
      illiquidity_{n}: Mean(Abs($return) / $amount, n)
      turn_variation_{n}: Std($turnover, n) / mean_turn
      # Over 5 days this would be 1 for every stock, so there today's turnover takes the place of the last five days'.
      recent_turn_{n}: If(n > 5, Mean($turnover, 5), $turnover) / mean_turn
      amount_deviation_{n}: Std($amount, n)
      weighted_return_{n}: Mean($turnover * $return, n) / mean_turn
      close_to_highest_{n}: $close / Max($close, n)
      close_to_lowest_{n}: $close / Min($close, n)
      close_to_cost_{n}: $close / (Mean($turnover * $vwap, n) / mean_turn)
      close_with_turn_{n}: Corr($close, $turnover, n)
      return_with_turn_{n}: Corr($return, $turnover, n)
      return_with_last_turn_{n}: Corr($return, last_turn, n)
      abs_overnight_with_last_turn_{n}: Corr(Abs(overnight), last_turn, n)
      range_with_close_{n}: Corr(day_range, $close, n)
      return_with_market_{n}: Corr($return, market, n)
