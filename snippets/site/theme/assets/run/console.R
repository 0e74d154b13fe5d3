# Runs a reader's R in her browser. The build tries an exercise's code here too.
# This file's value is a list of functions, so it defines nothing that she could remove.
# Nor can a function of hers take the place of one that it calls.
local(envir = new.env(parent = baseenv()), {
  most_plots <- 50
  most_numbers <- 10000
  plots_begun <- 0
  # The code that is being run, and R as it was before any had.
  block <- NULL
  first <- NULL

  no_packages <- "R in the browser has only its base packages. For others, download the code from the foot of the page."
  no_questions <- "R cannot ask a question here. Write the value in the code, as in k <- 3."
  no_windows <- "R cannot open a window here. To see a table d, write head(d) or print(d)."
  refusals <- c(
    q = "R cannot quit here. Take that line out.", quit = "R cannot quit here. Take that line out.",
    readline = no_questions, menu = no_questions, askYesNo = no_questions,
    View = no_windows, edit = no_windows, fix = no_windows, install.packages = no_packages,
    file.choose = "R cannot open your files here. Download the code from the foot of the page."
  )

  headline <- function(kind, condition) {
    call <- conditionCall(condition)
    is_hers <- is.call(call) && !deparse(call[[1]])[1] %in% c("eval", "parse")
    place <- if (is_hers) paste0(" in ", deparse(call, nlines = 1)) else ""
    text <- sub("^<text>:([0-9]+):[0-9]+:", "line \\1:", conditionMessage(condition))
    paste(c(substr(paste0(kind, place, ": ", text), 1, 2000), advice(text, call)), collapse = "\n")
  }

  advice <- function(text, call) {
    is_unread <- is.call(call) && identical(call[[1]], quote(parse))
    if (grepl("there is no package called", text)) {
      no_packages
    } else if (is_unread && any(grepl("[\u2018\u2019\u201c\u201d]", block$lines))) {
      "Curly quotes cannot mark text in code. Type straight ones: \" or '."
    } else if (block$label == "exercise" && grepl("object .* not found|could not find function", text)) {
      paste("An exercise stands alone: it cannot use the page's variables or functions.",
            "Check the spelling, or define that name in this code.")
    }
  }

  # As at R's prompt: each visible value is printed.
  evaluate <- function(code, where, label) {
    block <<- srcfilecopy("<text>", strsplit(code, "\n", fixed = TRUE)[[1]])
    block$label <- label
    statements <- parse(text = code, srcfile = block, keep.source = TRUE)
    withCallingHandlers(
      for (i in seq_along(statements)) {
        block$statement <- attr(statements, "srcref")[[i]]
        outcome <- withVisible(eval(statements[[i]], where))
        if (outcome$visible) eval(quote(base::print(x)), list(x = outcome$value), where)
      },
      # At 2, R itself turns a warning into an error.
      warning = function(condition) if (getOption("warn") < 2) {
        if (getOption("warn") >= 0) message(headline("Warning", condition))
        tryInvokeRestart("muffleWarning")
      }
    )
    block$statement <- NULL
  }

  # The last line of her code that led to these calls.
  place <- function(calls) {
    references <- c(list(block$statement), lapply(calls, attr, "srcref"))
    hers <- Filter(function(reference) identical(attr(reference, "srcfile"), block), references)
    if (!length(hers)) return("")
    line <- hers[[length(hers)]][1]
    whose <- if (block$label == "earlier block") " of an earlier block" else ""
    sprintf("Line %d%s:\n    %s\n", line, whose, trimws(block$lines[line]))
  }

  error_of <- function(work) {
    calls <- NULL
    tryCatch(
      withCallingHandlers({ work; "" }, error = function(e) calls <<- sys.calls()),
      error = function(e) paste0(place(calls), headline("Error", e))
    )
  }

  setup <- function() {
    # Tall enough for four rows of plots, as R's own window is.
    options(width = 80, device = function(...) {
      webr::canvas(width = 440, height = 440, bg = "white", capture = TRUE)
      grDevices::dev.control("enable")
    })
    options(pager = function(files, ...) writeLines(gsub("_\b", "", unlist(lapply(files, readLines)), fixed = TRUE)))
    count <- function() {
      plots_begun <<- plots_begun + 1
      # R goes on after an error in a hook, so this is another kind of condition.
      if (plots_begun > most_plots) signalCondition(structure(list(), class = c("too_many_plots", "condition")))
    }
    for (hook in c("before.plot.new", "before.grid.newpage")) setHook(hook, count)
    refusing <- lapply(refusals, function(words) function(...) stop(words, call. = FALSE))
    lockEnvironment(attach(refusing, name = "browser", warn.conflicts = FALSE), bindings = TRUE)
    first <<- list(
      options = options(), search = lapply(seq_along(search()), as.environment), variables = Sys.getenv(),
      hooks = as.list(.userHooksEnv), connections = getAllConnections(), palette = grDevices::palette()
    )
    webr::eval_js("noteFiles()")
  }

  # Makes R as it was after `setup`, or stops.
  undo <- function() {
    options(first$options)
    while (sink.number()) sink()
    sink(type = "message")
    for (number in setdiff(getAllConnections(), first$connections)) close(getConnection(number))
    if (!identical(grDevices::palette(), first$palette)) grDevices::palette("default")
    grDevices::graphics.off()
    webr::canvas_purge()
    for (place in rev(seq_along(search()))) {
      if (!any(vapply(first$search, identical, NA, as.environment(place)))) detach(pos = place, force = TRUE)
    }
    stopifnot(length(search()) == length(first$search))
    options(sapply(setdiff(names(options()), names(first$options)), function(name) NULL, simplify = FALSE))
    Sys.unsetenv(setdiff(names(Sys.getenv()), names(first$variables)))
    do.call(Sys.setenv, as.list(first$variables))
    rm(list = names(.userHooksEnv), envir = .userHooksEnv)
    list2env(first$hooks, .userHooksEnv)
    RNGkind("default", "default", "default")
    rm(list = names(globalenv()), envir = globalenv())
    webr::eval_js("sweep(), 0")
  }

  strokes <- function() {
    if (names(grDevices::dev.cur()) == "canvas") length(grDevices::recordPlot()[[1]]) else 0
  }

  # Runs a block and sends each plot that it began or added to. Returns its error, or "".
  execute <- function(code, workdir, label) {
    if (nzchar(workdir)) {
      previous <- setwd(workdir)
      on.exit(setwd(previous))
    }
    plots_begun <<- 0
    earlier <- webr::canvas_cache()
    drawn <- strokes()
    error <- tryCatch(
      error_of(evaluate(code, globalenv(), label)),
      too_many_plots = function(...) sprintf("Error: one run may draw at most %d plots", most_plots)
    )
    plots <- setdiff(webr::canvas_cache(), earlier)
    if (!length(plots) && length(earlier) && strokes() > drawn) plots <- max(earlier)
    for (plot in plots) webr::eval_js(sprintf("sendPlot(%d)", plot))
    error
  }

  quoted <- function(text) {
    points <- utf8ToInt(enc2utf8(text))
    plain <- points > 31 & !points %in% c(34, 92)
    characters <- ifelse(plain, intToUtf8(points, multiple = TRUE), sprintf("\\u%04x", points))
    paste0('"', paste(characters, collapse = ""), '"')
  }

  result <- function(call, where) {
    error <- error_of(value <- unlist(suppressWarnings(eval(str2lang(call), where))))
    if (nzchar(error)) return(sprintf('{"error": %s}', quoted(error)))
    is_numbers <- (is.numeric(value) || is.logical(value)) && length(value) <= most_numbers
    if (!is_numbers || any(is.na(value) & !is.nan(value))) return("{}")
    written <- sub("Inf", "Infinity", sprintf('"%.17g"', as.numeric(value)))
    sprintf('{"numbers": [%s]}', paste(written, collapse = ", "))
  }

  # Runs an exercise's code by itself, then each call on it. The JSON is that of console.py.
  attempt <- function(code, calls) {
    where <- new.env(parent = globalenv())
    plots_begun <<- 0
    error <- error_of(evaluate(code, where, "exercise"))
    if (nzchar(error)) return(sprintf('{"error": %s}', quoted(error)))
    sprintf('{"results": [%s]}', paste(vapply(calls, result, "", where), collapse = ", "))
  }

  list(setup = setup, undo = undo, execute = execute, attempt = attempt)
})
