// Attributes in square brackets, and what follows a declarator's colon.
#include "hlsl/parse/parser.h"

namespace dxkiln::hlsl {

/// Nothing for one that is unknown or wrong.
std::optional<Attribute> Parser::parseAttribute() {
  Attribute attribute{peek().name, peek().location};
  if (!accept(tok::identifier)) {
    syntaxError("an attribute");
    return std::nullopt;
  }
  attribute.info = findAttributeInfo(attribute.name->text);
  if (!attribute.info) {
    diagnostics_.warning(attribute.location, "unknown-attributes",
                         "the unknown attribute " + quote(attribute.name) + " is ignored");
    position_ = at(tok::l_paren) ? skipBrackets(position_) : position_;
    return std::nullopt;
  }
  // The parameter that it names may come later.
  if (attribute.info->arguments == "p" && accept(tok::l_paren)) {
    attribute.arguments = unit_.copy<Expr *>(check_.string(attribute.location, expectName()->text));
    expect(tok::r_paren);
  } else if (at(tok::l_paren)) {
    attribute.arguments = unit_.copy<Expr *>(parseArguments());
  }
  return check_.checkAttributeArguments(attribute) ? std::optional(attribute) : std::nullopt;
}

llvm::ArrayRef<Attribute> Parser::parseAttributes() {
  llvm::SmallVector<Attribute, 4> attributes;
  while (at(tok::l_square)) {
    // Other attributes in double brackets are for Vulkan.
    bool isDouble = peek(1).is(tok::l_square);
    if (isDouble && !(peek(2).name && peek(2).name->text == "maybe_unused")) {
      position_ = skipBrackets(position_);
      continue;
    }
    position_ += 1 + isDouble;
    do
      if (std::optional<Attribute> attribute = parseAttribute())
        attributes.push_back(*attribute);
    while (accept(tok::comma));
    if (expect(tok::r_square) && isDouble)
      expect(tok::r_square);
  }
  return attributes.empty() ? llvm::ArrayRef<Attribute>() : unit_.copy<Attribute>(attributes);
}

RegisterBinding Parser::parseRegister() {
  RegisterBinding binding{take().location};
  expect(tok::l_paren);
  bool appliesHere = true;
  do {
    Location location = peek().location;
    llvm::StringRef text = expectName()->text;
    unsigned number = 0;
    if (!binding.space && text.starts_with("space") && !text.drop_front(5).getAsInteger(10, number)) {
      binding.space = number;
    } else if (llvm::StringRef("tubsci").contains(llvm::toLower(text[0])) &&
               (text.size() == 1 || !text.drop_front().getAsInteger(10, number))) {
      binding.letter = llvm::toLower(text[0]);
      binding.number = number;
      if (accept(tok::l_square)) {
        binding.number +=
            check_
                .constantInteger(check_.convert(parseAssignment(), types_.scalar(Scalar::Int), Conversion::Explicit),
                                 "a register's offset")
                .value_or(0);
        expect(tok::r_square);
      }
    } else if (at(tok::comma) && !binding.letter && text.size() >= 2 && text[1] == 's') {
      binding.isForProfile = true;
      appliesHere = text[0] == "pvghdcl"[std::min(unsigned(options_.stage), 6U)];
    } else {
      failAt(location, "'" + text + "' is not a register, such as t0, or a space, such as space1");
    }
  } while (accept(tok::comma));
  expect(tok::r_paren);
  return appliesHere ? binding : RegisterBinding{binding.location, 0, true};
}

void Parser::parsePackOffset(Annotations &annotations) {
  take();
  expect(tok::l_paren);
  Location location = peek().location;
  llvm::StringRef text = expectName()->text;
  uint16_t index = 0;
  size_t component = 0;
  if (accept(tok::period)) {
    llvm::StringRef letter = expectName()->text;
    component = letter.size() == 1 ? llvm::StringRef("xyzwrgba").find(letter[0]) : llvm::StringRef::npos;
  }
  if (!text.consume_front_insensitive("c") || (!text.empty() && text.getAsInteger(10, index)) ||
      component == llvm::StringRef::npos)
    failAt(location, "a packoffset is a register and perhaps a component, as in c1.y");
  annotations.packOffset = 16 * index + 4 * (component % 4);
  expect(tok::r_paren);
}

uint8_t Parser::parsePayloadStages() {
  static constexpr llvm::StringLiteral Stages[] = {"caller", "closesthit", "miss", "anyhit"};
  uint8_t stages = 0;
  position_ += 2;
  while (peek().isName()) {
    const Token &token = take();
    size_t index = llvm::find(Stages, token.name->text) - Stages;
    if (index == std::size(Stages))
      diagnostics_.error(token.location, "a payload's stage is caller, closesthit, miss or anyhit");
    stages |= 1U << index;
    accept(tok::comma);
  }
  expect(tok::r_paren);
  return stages;
}

void Parser::parseAnnotations(Annotations &annotations) {
  llvm::SmallVector<RegisterBinding, 2> registers;
  while (accept(tok::colon)) {
    const Token &token = peek();
    if (token.is(Keyword::Register)) {
      registers.push_back(parseRegister());
    } else if (token.is(Keyword::PackOffset)) {
      if (!block_)
        diagnostics_.error(token.location, "only a variable in a constant buffer has a packoffset");
      parsePackOffset(annotations);
    } else if (!token.is(tok::identifier)) {
      syntaxError("a semantic, register or packoffset");
    } else if (peek(1).is(tok::l_paren) && (token.name->text == "read" || token.name->text == "write")) {
      annotations.hasPayloadAccess = true;
      uint8_t &stages = token.name->text == "read" ? annotations.readStages : annotations.writeStages;
      if (stages || !currentRecord())
        diagnostics_.error(token.location, stages ? quote(token.name) + " is already given"
                                                  : "only a payload's fields have access qualifiers");
      stages = parsePayloadStages();
    } else {
      unsigned target = 0;
      if (llvm::StringRef text = token.name->text;
          text.consume_front_insensitive("SV_Target") && !text.getAsInteger(10, target) && target > 7)
        diagnostics_.error(token.location, "there are only eight render targets, counted from 0");
      take();
      for (llvm::StringRef semantic : options_.preciseSemantics)
        annotations.precise |= semantic.equals_insensitive(token.name->text);
      if (!annotations.semantic)
        std::tie(annotations.semantic, annotations.semanticLocation) = std::pair(token.name, token.location);
    }
  }
  if (!registers.empty())
    annotations.registers = unit_.copy<RegisterBinding>(registers);
  if (at(tok::less) && symbols_.depth == 0) {
    diagnostics_.warning(peek().location, "effects-syntax", "this annotation of the effect framework is ignored");
    position_ = skipAngles(position_);
    // That `>` was a comparison if a value follows it. The annotation then ends after an item's semicolon.
    if (at(tok::numeric_constant) || at(tok::identifier)) {
      while (!at(tok::eof) && !(take().is(tok::semi) && accept(tok::greater))) {
      }
    }
  }
}

} // namespace dxkiln::hlsl
